# $count subjects in an order that $seed decides. Those with $fewest to $most mutants come first,
# and then the nearest to that.

# Park and Miller's generator, whose products fit in jq's numbers.
def next: . * 48271 % 2147483647;

[foreach sort_by(.target)[] as $subject ($seed | next | next; next; {key: ., $subject})]
| sort_by(([$fewest - .subject.mutants, .subject.mutants - $most, 0] | max), .key)
| .[:$count][].subject
