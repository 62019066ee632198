# shellcheck shell=bash
# Unpacks packages of another Debian suite into a folder, with every library that they need, and
# leaves the system's packages and apt's state alone. ci/install-tools.sh sources this file, and
# provides $scratch, as_root and fail.

# debian_mirror prints where this machine gets Debian's packages, or nothing on another system.
debian_mirror() {
	# shellcheck disable=SC2016 # apt fills in the field
	apt-get indextargets --format '$(REPO_URI)' 'Identifier: Packages' 'Label: Debian' | sed -n 1p
}

# use_suite SUITE points suite_apt at that suite. It has an apt that believes nothing is installed.
use_suite() {
	local suite=$1 mirror keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	suite_state=${scratch:?}/$suite
	[[ ! -d $suite_state ]] || return 0
	mirror=$(debian_mirror)
	[[ -n $mirror ]] || fail "Debian's $suite is needed, and none of apt's sources is a mirror of Debian"
	mkdir -p "$suite_state"/{lists/partial,archives/partial,empty}
	touch "$suite_state"/{status,pins}
	echo "deb [signed-by=$keyring] $mirror $suite main" >"$suite_state/sources.list"
	if [[ $suite == experimental ]]; then
		# LLVM comes from there, and the libraries that it needs from sid.
		echo "deb [signed-by=$keyring] $mirror sid main" >>"$suite_state/sources.list"
		printf 'Package: llvm-* libllvm*\nPin: release a=experimental\nPin-Priority: 600\n' >"$suite_state/pins"
	fi
	# The machine's proxy settings stay in force. Its pins and hooks are for its own packages.
	cat >"$suite_state/apt.conf" <<-END
		Dir::Etc { SourceList "$suite_state/sources.list"; SourceParts "$suite_state/empty"; };
		Dir::Etc { Preferences "$suite_state/pins"; PreferencesParts "$suite_state/empty"; };
		Dir::State { Lists "$suite_state/lists"; Status "$suite_state/status"; };
		Dir::State::extended_states "$suite_state/extended_states";
		Dir::Cache "$suite_state";
		Dir::Cache { Archives "archives"; pkgcache "pkgcache.bin"; srcpkgcache "srcpkgcache.bin"; };
		Acquire::Languages "none";
		APT::Default-Release "";
		Debug::NoLocking "true";
		#clear APT::Update;
	END
	suite_apt get update -qq --error-on=any ||
		fail "cannot read Debian's $suite from $mirror; if a key is missing, upgrade debian-archive-keyring"
}

# suite_apt get|cache ARGUMENT...
suite_apt() { "apt-$1" --config-file "$suite_state/apt.conf" "${@:2}"; }

# suite_version PACKAGE prints the version that would be unpacked, or nothing.
suite_version() {
	{ suite_apt cache show --no-all-versions "$1" 2>/dev/null || true; } | sed -n 's/^Version: //p'
}

# unpack PACKAGE PREFIX PROGRAM... replaces PREFIX with the package. Each PROGRAM is a pattern
# for paths in it, and gets a script in PREFIX/bin. A download that fails leaves the old PREFIX.
unpack() {
	local package=$1 prefix=$2 staged=$scratch/staged version deb pattern program
	version=$(suite_version "$package")
	echo "install-tools: unpacking $package $version from Debian's ${suite_state##*/} in $prefix" >&2
	rm -rf "$staged" "$suite_state"/archives/*.deb
	mkdir -p "$staged"/{bin,root}
	suite_apt get install -qq --yes --download-only --no-install-recommends "$package" ||
		fail "cannot download $package and what it needs"
	for deb in "$suite_state"/archives/*.deb; do
		dpkg-deb --extract "$deb" "$staged/root"
	done
	for pattern in "${@:3}"; do
		for program in "$staged"/root/$pattern; do
			[[ -x $program ]] || fail "$package $version has no $pattern"
			write_launcher "$staged" "$prefix" "${program#"$staged"/}" "$package $version"
		done
	done
	echo "$version" >"$staged/version"
	as_root mkdir -p "${prefix%/*}"
	as_root rm -rf "$prefix.new"
	as_root cp -R --preserve=mode,timestamps "$staged" "$prefix.new"
	as_root rm -rf "$prefix"
	as_root mv "$prefix.new" "$prefix"
}

# write_launcher STAGED PREFIX PROGRAM ORIGIN writes the script that runs a program on its own suite's
# C library, which takes that suite's loader too.
write_launcher() {
	local staged=$1 prefix=$2 program=$3 origin=$4 loader triplet libraries
	loader=$(cd "$staged" && find root -type f -path '*/lib/*-linux-*/ld*.so.*' -print -quit)
	[[ -n $loader ]] || fail "$origin came without a loader"
	triplet=$(basename "${loader%/*}")
	libraries=$prefix/root/usr/lib/$triplet:$prefix/root/lib/$triplet
	cat >"$staged/bin/${program##*/}" <<-END
		#!/bin/sh
		# $origin
		exec $prefix/$loader --library-path $libraries $prefix/$program "\$@"
	END
	chmod 755 "$staged/bin/${program##*/}"
}
