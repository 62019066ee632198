#!/usr/bin/env bash
# Fails if a Go program written against a release would not compile against the working tree.
set -euo pipefail
cd "$(dirname "$0")/.."

# Like the linter, apidiff stays out of go.mod. It cannot print its own version, so go is asked.
apidiff_version=v0.0.0-20261211212107-2c960c75c82f
tools=$(go env GOPATH)/bin
apidiff=$tools/apidiff
if [[ ! -x $apidiff || $(go version -m "$apidiff") != *"$apidiff_version"* ]]; then
	GOBIN=$tools go install "golang.org/x/exp/cmd/apidiff@$apidiff_version"
fi

# The one change that is allowed: this constant grows with LLVM.
allowed='^- \./ir\.NewestRelease: value changed from [0-9]+ to [0-9]+$'

# In a container the checkout belongs to another user, and git reads it only when told to.
repository() { git -c safe.directory="$PWD" "$@"; }

module=$(go list -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$apidiff" -m -w "$scratch/current.api" "$module"

commits=$(grep -v '^#' ci/released-commits.txt)
status=0
for commit in $commits; do
	if ! repository cat-file -e "$commit^{commit}"; then
		echo "the released commit $commit is not in this checkout; try git fetch --unshallow" >&2
		exit 1
	fi
	mkdir "$scratch/$commit"
	repository archive "$commit" | tar -x -C "$scratch/$commit"
	(cd "$scratch/$commit" && "$apidiff" -m -w ../released.api "$module")

	# apidiff exits 0 whatever it finds. On stderr it names each internal package that it leaves out.
	if ! changes=$("$apidiff" -m -incompatible "$scratch/released.api" "$scratch/current.api" 2>"$scratch/log"); then
		cat "$scratch/log" >&2
		exit 1
	fi
	breaks=$(sed -E "\\#$allowed#d" <<<"$changes")
	if [[ -n $breaks ]]; then
		printf 'These changes break programs written against %s:\n%s\n' "$commit" "$breaks" >&2
		status=1
	fi
done
exit "$status"
