#!/usr/bin/env bash
# Installs what memfuzz needs to test real LLVM on Debian: ld.lld, qemu-user, and the llc of
# each release named (22 if none is) as llc-N. A release that Debian lacks comes from
# conda-forge, through micromamba. Prints nothing if everything is there.
#
# usage: ci/install-tools.sh [RELEASE...]
set -euo pipefail

fail() {
	echo "install-tools: $*" >&2
	exit 2
}

have() { command -v "$1" >/dev/null; }

as_root() {
	if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

in_debian() { apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null; }

install_from_conda_forge() {
	local release=$1 prefix=/opt/llvm-$1
	have micromamba ||
		fail "apt has no llvm-$release; conda-forge does, but micromamba is not on PATH. Install micromamba and run this again"
	echo "install-tools: installing llc-$release from conda-forge in $prefix" >&2
	as_root "$(command -v micromamba)" create --quiet --yes --prefix "$prefix" \
		--override-channels --channel conda-forge "llvm-tools=$release"
	as_root ln -sf "$prefix/bin/llc" "/usr/local/bin/llc-$release"
}

releases=()
for release in "${@:-22}"; do
	[[ $release =~ ^(1[3-9]|2[0-2])$ ]] || fail "no LLVM release '$release': name releases from 13 to 22"
	have "llc-$release" || releases+=("$release")
done
packages=()
have ld.lld-22 || packages+=(lld-22)
have qemu-aarch64 || packages+=(qemu-user)
[ $((${#releases[@]} + ${#packages[@]})) -gt 0 ] || exit 0

have apt-get || fail "this script needs apt-get; install llc, ld.lld and qemu-user with your system's package manager"
as_root apt-get update -qq
for release in "${releases[@]}"; do
	if in_debian "llvm-$release"; then
		packages+=("llvm-$release")
	else
		install_from_conda_forge "$release"
	fi
done
if [ ${#packages[@]} -gt 0 ]; then
	echo "install-tools: installing ${packages[*]}" >&2
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}" >/dev/null
fi
