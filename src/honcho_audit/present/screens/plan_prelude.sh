set -eu
: "${HONCHO_BASE_URL:?Set HONCHO_BASE_URL to your Honcho, such as http://127.0.0.1:8000}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The key goes through a file, so that it does not show in the process list.
{
  echo 'Content-Type: application/json'
  [ -z "${HONCHO_API_KEY:-}" ] || printf 'Authorization: Bearer %s\n' "$HONCHO_API_KEY"
} > "$work/headers"

# call METHOD PATH BODY: leaves the answer in $work/answer, and stops the script on an error.
call() {
  printf '%s' "$3" | curl -fsS -X "$1" -H "@$work/headers" --data-binary @- \
    -o "$work/answer" "${HONCHO_BASE_URL%/}$2"
}

# copy_missing PATH FILTER: reads conclusions, one per line, and posts those that the drawer
# lacks. Honcho never dedups them, so the whole drawer is listed first.
copy_missing() {
  cat > "$work/wanted"
  : > "$work/held"
  page=0 pages=1
  while [ "$page" -lt "$pages" ]; do
    page=$((page + 1))
    call POST "$1/list?page=$page&size=100" "$2"
    pages=$(python3 -c '
import json, sys
page = json.load(open(sys.argv[1] + "/answer", "rb"))
with open(sys.argv[1] + "/held", "a") as held:
    held.writelines(json.dumps(item["content"]) + "\n" for item in page["items"])
print(int(page["pages"]))' "$work")
  done
  python3 -c '
import json, sys
held = set(map(json.loads, open(sys.argv[1] + "/held")))
wanted = map(json.loads, open(sys.argv[1] + "/wanted", "rb"))
missing = [row for row in wanted if row["content"] not in held]
print("Copying", len(missing), "observations", file=sys.stderr)
for start in range(0, len(missing), 100):
    print(json.dumps({"conclusions": missing[start : start + 100]}))' "$work" > "$work/batches"
  while IFS= read -r batch; do
    call POST "$1" "$batch"
  done < "$work/batches"
}
