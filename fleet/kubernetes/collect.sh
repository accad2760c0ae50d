#!/usr/bin/env bash
# Waits for the Jobs to end, copies their results to this machine, and reports on them.
#
# Usage: collect.sh IMAGE NAME NODE... [-- FLAG...]
#
# NAME is the folder that jobs.sh --into named. A new folder of that name is made here, and also gets
# report.html and verdicts.tsv. The flags are for `shakedown report`, whose exit code this has. Set
# SHAKEDOWN to the program if it is not on PATH.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=fleet/kubernetes/common.sh
source "$here/common.sh"

(($# >= 3)) || refuse "usage: collect.sh IMAGE NAME NODE... [-- FLAG...]"
image=$1
name=$2
check_image "$image"
check_folder "$name"
read_nodes "${@:3}"
program=$(command -v "${SHAKEDOWN:-shakedown}") ||
  refuse "${SHAKEDOWN:-shakedown} was not found; set SHAKEDOWN to the program"
[[ ! -e $name ]] || refuse "$name exists here, and an old result would stand in for a missing one"

# kubectl wait cannot wait for either of two conditions. Each Job has a deadline of its own.
conditions='{range .items[*]}{.metadata.name}: {.status.conditions[?(@.status=="True")].type}{"\n"}{end}'
for ((pause = 1; ; pause += pause < 15)); do
  jobs=$(kubectl get jobs --selector app.kubernetes.io/name=shakedown --output "jsonpath=$conditions") ||
    refuse "the Jobs cannot be listed"
  grep -qvE '^$| (Complete|Failed)( |$)' <<<"$jobs" || break
  sleep "$pause"
done

template=$(<"$here/collector.yaml")
pod=$(kubectl create --output name --filename - <<<"${template//@IMAGE@/$image}") ||
  refuse "the pod that reads the claim cannot be made"
trap 'kubectl delete --wait=false "$pod" >/dev/null || true' EXIT
kubectl wait --for condition=Ready --timeout 300s "$pod" >/dev/null || refuse "$pod did not start"
mkdir "$name" || refuse "$name cannot be made"
if ! kubectl cp --retries 3 "${pod#pod/}:/results/$name" "$name" >/dev/null; then
  rm -r "$name"
  refuse "/results/$name cannot be copied from the claim"
fi

"$program" report "$name" --expect-hosts <(printf '%s\n' "${host_of[@]}") \
  --html "$name/report.html" --verdicts "$name/verdicts.tsv" "${flags[@]}"
