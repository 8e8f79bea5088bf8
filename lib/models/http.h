/* HTTP to a model server: its key, its limits, retries, and the remedy for each fault. */
#pragma once

#include "models/server.h"

#include <curl/curl.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

typedef struct Http Http;

typedef struct {
	long status;
	bool unsent; /* there was no connection */
	GString *body;
	cJSON *json; /* nullptr if the body is not JSON */
	double seconds;
} Reply;

void reply_clear(Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)

/* A libcurl handle that collects what it receives in the GString of CURLOPT_WRITEDATA. */
CURL *http_handle(void);

/* The server is borrowed. */
Http *http_new(const Server *server);
void http_free(Http *http);

/*
 * POST body, or GET if it is nullptr; 429 and 5xx are tried twice more. Fails with
 * REASON_WORKER_FAILED if there is no whole reply. Any HTTP status is a success.
 */
bool http_exchange(Http *http, const char *path, const char *body, Reply *reply, GError **error);

/* Fails unless the status is 200: with REASON_TOO_LARGE if the model has no room for the prompt. */
bool http_check_status(const Http *http, const Reply *reply, GError **error);

/* Text from the server, which may be nullptr, with the key struck out. The caller frees it. */
char *http_without_key(const Http *http, const char *text);

/* The same on one short line, for a message. */
char *http_quote(const Http *http, const char *text);

/* What a reply says is wrong. It belongs to the reply. */
const char *reply_complaint(const Reply *reply);
