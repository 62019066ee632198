#!/usr/bin/env bash
# Installs what memfuzz needs to test real LLVM on Debian 12 or 13: ld.lld, a QEMU that has plugins,
# and llc-N and opt-N for each release named (22 if none is). The release "main" is the newest snapshot
# in Debian's experimental, and naming it again refreshes it. Prints nothing if everything is there.
# docs/testing-llvm.md says where each tool comes from.
#
# usage: ci/install-tools.sh [RELEASE...]
set -euo pipefail
umask 022
export LC_ALL=C # apt's output is read

readonly default_release=22 unpacked=/opt/memfuzz commands=/usr/local/bin
readonly suite_with_plugins=bookworm # later ones link qemu-user statically, which rules plugins out

fail() {
	echo "install-tools: $*" >&2
	exit 2
}

have() { command -v "$1" >/dev/null; }

as_root() {
	if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# shellcheck source=ci/debian-suites.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian-suites.sh"

# prepare_apt does its work once, and only if something has to be installed.
prepare_apt() {
	[[ -z $scratch ]] || return 0
	have apt-get ||
		fail "this script needs apt-get; install llc, ld.lld and qemu-user with your system's package manager"
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	chmod 755 "$scratch" # apt downloads as a user of its own
	as_root apt-get update -qq || fail "apt-get update failed"
}

system_offers() { apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null; }

install_package() {
	echo "install-tools: installing $1" >&2
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$1" >/dev/null ||
		fail "apt-get cannot install $1"
}

# put_on_path SUFFIX PROGRAM... links each program as NAME-SUFFIX.
put_on_path() {
	local program
	for program in "${@:2}"; do
		"$program" --version >/dev/null || fail "$program does not run"
		as_root ln -sf "$program" "$commands/${program##*/}-$1"
	done
}

# A snapshot's version has no minor number, as in 1:24~++20261025103442+7e3c57157096-1~exp1.
is_snapshot() { [[ $1 =~ ^([0-9]+:)?[0-9]+~ ]]; }

# use_suite_with PACKAGE selects a suite that has a release of it, and prefers the one that does not move.
use_suite_with() {
	local suite version
	[[ -n $(debian_mirror) ]] || return 1
	for suite in bookworm sid; do
		use_suite "$suite"
		version=$(suite_version "$1")
		if [[ -n $version ]] && ! is_snapshot "$version"; then return 0; fi
	done
	return 1
}

# unpack_llvm PACKAGE NUMBER RELEASE. memfuzz looks for the disassembler beside llc.
unpack_llvm() {
	local prefix=$unpacked/llvm-$3
	unpack "$1" "$prefix" "usr/lib/llvm-$2/bin/"{llc,opt,llvm-mc,llvm-objdump}
	put_on_path "$3" "$prefix"/bin/*
}

install_from_conda_forge() {
	local release=$1 prefix=$unpacked/llvm-$1
	local advice="for a release that is not out yet, name main"
	have micromamba || fail "Debian has no release $release of LLVM. conda-forge may: put micromamba on PATH; $advice"
	echo "install-tools: installing LLVM $release from conda-forge in $prefix" >&2
	as_root "$(command -v micromamba)" create --quiet --yes --prefix "$prefix" \
		--override-channels --channel conda-forge "llvm-tools=$release" ||
		fail "Debian has no release $release of LLVM, and conda-forge gave none; $advice"
	put_on_path "$release" "$prefix"/bin/{llc,opt,llvm-mc,llvm-objdump}
}

install_release() {
	local release=$1
	if have "llc-$release" && have "opt-$release"; then return; fi
	prepare_apt
	if system_offers "llvm-$release"; then
		install_package "llvm-$release"
	elif use_suite_with "llvm-$release"; then
		unpack_llvm "llvm-$release" "$release" "$release"
	else
		install_from_conda_forge "$release"
	fi
}

install_main() {
	local number package version installed=$unpacked/llvm-main/version
	prepare_apt
	use_suite experimental
	for number in $(suite_apt cache pkgnames llvm- | sed -nE 's/^llvm-([0-9]+)$/\1/p' | sort -rn); do
		package=llvm-$number
		version=$(suite_version "$package")
		is_snapshot "$version" || continue
		if have llc-main && have opt-main && [[ -f $installed && $(<"$installed") == "$version" ]]; then return; fi
		unpack_llvm "$package" "$number" main
		return
	done
	fail "Debian's experimental has no snapshot of LLVM's main branch"
}

install_linker() {
	if have "ld.lld-$default_release"; then return; fi
	prepare_apt
	install_package "lld-$default_release"
}

# can_trace QEMU tells whether it has plugins, in a version that memfuzz's is written for: QEMU 11.1
# changed the interface. QEMU prints its version before it would load the plugin.
can_trace() {
	local version
	version=$("$1" -plugin none --version 2>/dev/null | sed -nE '1s/.* version ([0-9.]+).*/\1/p') || return 1
	[[ $(printf '%s\n' "$version" 11.1 | sort -V | sed -n 1p) != 11.1 ]]
}

install_qemu() {
	if ! have qemu-aarch64; then
		prepare_apt
		install_package qemu-user
	fi
	if can_trace qemu-aarch64 || can_trace qemu-aarch64-plugins; then return; fi
	prepare_apt
	use_suite "$suite_with_plugins"
	unpack qemu-user "$unpacked/qemu" 'usr/bin/qemu-*'
	put_on_path plugins "$unpacked"/qemu/bin/*
}

scratch=
releases=("${@:-$default_release}")
for release in "${releases[@]}"; do
	[[ $release =~ ^(1[3-9]|[2-9][0-9]|main)$ ]] || fail "no LLVM release '$release': name a number from 13 on, or main"
done
install_linker
for release in "${releases[@]}"; do
	if [[ $release == main ]]; then install_main; else install_release "$release"; fi
done
install_qemu
