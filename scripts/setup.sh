# shellcheck shell=bash
# Sourced by the other scripts. Each `need_` function installs what is missing, or says what is, and is quiet otherwise.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc g++ libc6-dev)
window_libraries=(libvulkan1 libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0)
test_packages=(xvfb xdotool git python3)

say() {
    echo "maquette: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

is_debian() {
    has apt-get && has dpkg-query
}

# need_packages PACKAGE...: does nothing outside Debian and Ubuntu.
need_packages() {
    is_debian || return 0
    local package status missing=()
    for package in "$@"; do
        status=$(dpkg-query --show --showformat '${db:Status-Abbrev}' "$package" 2>/dev/null) || true
        [[ $status == *[ih]i* ]] || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then
        has sudo || fail "there is no sudo here. As root, run: apt-get update && apt-get install ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    say "installing ${missing[*]}"
    # One broken source fails the update, though the others may well serve.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

need_compiler() {
    need_packages "${build_packages[@]}"
    has "${CXX:-c++}" || has cl ||
        fail "install a C++ compiler: gcc-c++ (Fedora), base-devel (Arch), Xcode's tools or Visual Studio's"
}

need_window_libraries() {
    need_packages "${window_libraries[@]}" mesa-vulkan-drivers zenity
    if ! is_debian && [ "$(uname)" = Linux ]; then
        say "this system needs the Vulkan loader and a driver (Mesa's lavapipe will do), libxkbcommon," \
            "and the Wayland or X11 client libraries (libX11, libXcursor, libXi, libxkbcommon-x11)"
    fi
}

need_test_tools() {
    need_packages "${test_packages[@]}"
    if [ "$(uname)" = Linux ] && ! { has Xvfb && has xdotool; }; then
        fail "install Xvfb and xdotool, which drive the real window"
    fi
}

# rust_is_at_least VERSION
rust_is_at_least() {
    local found
    has cargo && found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) &&
        [ "$(printf '%s\n' "$1" "$found" | sort -V | head -n 1)" = "$1" ]
}

# Leaves the user's default toolchain and shell profile as they are.
need_rust() {
    local wanted
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    rust_is_at_least "$wanted" && return
    export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    rust_is_at_least "$wanted" && return
    if ! has rustup; then
        say "installing Rust $wanted with rustup, for this user only"
        need_packages curl ca-certificates
        has curl || fail "install Rust $wanted or later: https://rustup.rs"
        curl --proto '=https' --tlsv1.2 --silent --show-error --fail https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$wanted" >&2 ||
            fail "rustup could not be installed. Install Rust $wanted or later: https://rustup.rs"
    fi
    export RUSTUP_TOOLCHAIN=$wanted
    rust_is_at_least "$wanted" || rustup toolchain install --profile minimal "$wanted" >&2
}

need_rust_linters() {
    if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
        has rustup || fail "install rustfmt and clippy"
        rustup component add rustfmt clippy
    fi
}

# Puts a Python with scripts/requirements.txt first on the path.
need_python() {
    local environment=$root/target/python requirements=$root/scripts/requirements.txt
    if ! cmp --silent "$requirements" "$environment/requirements.txt"; then
        need_packages python3 python3-venv ca-certificates
        has python3 || fail "install Python 3.10 or later"
        say "installing the Python tools in $environment"
        python3 -m venv "$environment"
        "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements"
        cp "$requirements" "$environment/"
    fi
    export PATH="$environment/bin:$PATH"
}

# Installs the Khronos glTF validator, at the version in the lock file, where the tests look for it.
need_gltf_validator() {
    local package=$root/crates/validator
    has node || need_packages nodejs
    has node || fail "install Node.js 18 or later, which runs the glTF validator"
    if ! cmp --silent "$package/package-lock.json" "$package/node_modules/installed-lock.json"; then
        has npm || need_packages npm ca-certificates
        has npm || fail "install npm, which installs the glTF validator"
        say "installing the glTF validator in $package"
        (cd "$package" && npm ci --ignore-scripts --no-audit --no-fund --loglevel error >&2)
        cp "$package/package-lock.json" "$package/node_modules/installed-lock.json"
    fi
}

# Prints the folder that Cargo builds in.
target_folder() {
    (cd "$root" && cargo metadata --format-version 1 --no-deps) | sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# Sets `binary` to the path of the optimised program, which it builds unless MAQUETTE_BINARY names one.
need_release_binary() {
    binary=${MAQUETTE_BINARY:-}
    [ -z "$binary" ] || return 0
    need_compiler
    need_rust
    (cd "$root" && cargo build --release --locked --package maquette)
    binary=$(target_folder)/release/maquette
}

# run_python MODULE [ARGUMENT...]: runs a module of this folder.
run_python() {
    PYTHONPATH=$root/scripts PYTHONDONTWRITEBYTECODE=1 python3 -m "$@"
}
