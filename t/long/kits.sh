# Toolchains at pinned versions, installed once into a cache outside the tree. Source it before
# lib.sh, which hides the home folder and with it npm's settings.
# shellcheck shell=bash

kits=${KITS:-${XDG_CACHE_HOME:-$HOME/.cache}/sidecrew/kits}
own_home=$HOME

react=(react@19.3.1 react-dom@19.3.1 @types/react@19.3.5 @testing-library/react@16.3.3
	@testing-library/dom@10.4.1 @testing-library/jest-dom@6.9.1 @testing-library/user-event@14.6.1)
declare -A kit_packages=(
	[vitest-1]="vitest@1.6.1 typescript@5.0.4"
	[vitest-2]="vitest@2.1.9 typescript@5.4.5"
	[vitest-3]="vitest@3.2.7 vite@6.4.6 typescript@5.9.3"
	[vitest-4]="vitest@4.1.12 vite@7.3.8 typescript@6.0.3 jsdom@26.1.0 @vitejs/plugin-react@4.7.0
		vite-tsconfig-paths@5.1.4 ${react[*]}"
	[vitest-5]="vitest@5.1.2 vite@8.4.6 typescript@7.1.2"
	[jest-27]="jest@27.5.1 ts-jest@27.1.5 @types/jest@27.5.2 typescript@4.7.4 @types/node@16.11.68"
	[jest-28]="jest@28.1.3 ts-jest@28.0.8 @types/jest@28.1.8 typescript@4.9.5 @types/node@16.11.68"
	[jest-29]="jest@29.7.0 ts-jest@29.4.15 @types/jest@29.5.14 typescript@5.9.3 @types/node@20.19.25
		jest-environment-jsdom@29.7.0 @babel/preset-env@7.29.20 @babel/preset-typescript@7.27.1
		@babel/preset-react@7.27.1 ts-node@10.9.2 next@15.5.31 ${react[*]}"
	[jest-30]="jest@30.5.2 ts-jest@29.4.15 @types/jest@30.0.0 typescript@5.9.3 @types/node@20.19.25
		@swc/jest@0.2.39 @swc/core@1.16.32 @nestjs/common@11.2.16 @nestjs/core@11.2.16
		@nestjs/testing@11.2.16 reflect-metadata@0.2.2 rxjs@7.8.2"
	[tsx]="tsx@4.23.18 typescript@5.9.3 @types/node@20.19.25"
	[managers]="pnpm@10.34.11 yarn@1.22.22"
)

# as_user COMMAND...: run a package manager with the user's own settings and cache.
as_user() {
	HOME=$own_home "$@"
}

# kit_folder NAME: install the kit if need be, and print where it is.
kit_folder() {
	local folder
	folder=$kits/$1-$(cksum <<<"${kit_packages[$1]}" | cut -d' ' -f1)
	if [ ! -e "$folder/installed" ]; then
		# shellcheck disable=SC2086 # a list of words
		mkdir -p "$folder" && as_user npm install --prefix "$folder" --save-exact --ignore-scripts \
			--legacy-peer-deps --no-audit --no-fund ${kit_packages[$1]} >&2 && touch "$folder/installed" || return
	fi
	echo "$folder"
}

# use_kit NAME: give the project in this folder that kit's packages.
use_kit() {
	local folder
	folder=$(kit_folder "$1") && rm -f node_modules && ln -s "$folder/node_modules" node_modules
}

# as_vite_app: lay a React project out as create-vite does.
as_vite_app() {
	use_kit vitest-4 && script vitest && edit_json package.json '.type = "module"' &&
		options '{types: ["vite/client", "vitest/globals"], noUnusedLocals: true}' &&
		mv tsconfig.json tsconfig.app.json &&
		put tsconfig.json '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}' &&
		put src/setupTests.ts 'import "@testing-library/jest-dom/vitest";' &&
		put vite.config.ts 'import react from "@vitejs/plugin-react";
import paths from "vite-tsconfig-paths";
export default {
  plugins: [react(), paths()],
  test: { globals: true, environment: "jsdom", setupFiles: "src/setupTests.ts" },
};'
}
