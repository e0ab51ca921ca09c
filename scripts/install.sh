# shellcheck shell=bash
# Installs the libraries, tools and toolkits that building and testing need. ./dev sources this file.

apt_install() {
  local missing=() package as_root=()
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

install_libraries() {
  local boost=libboost-dev
  # Debian 12's default Boost is older than Boost.Process v2.
  grep -qx 'VERSION_CODENAME=bookworm' /etc/os-release && boost=libboost1.81-dev
  apt_install g++ cmake ninja-build make python3-venv "$boost" libfmt-dev libsqlite3-dev catch2 \
    libsodium-dev libzstd-dev libtomlplusplus-dev nlohmann-json3-dev libhiredis-dev libcurl4-openssl-dev
  # From 1.86 on, Boost.Process is a compiled library.
  if (($(awk '$1 $2 == "#defineBOOST_VERSION" {print $3}' /usr/include/boost/version.hpp) >= 108600)); then
    apt_install libboost-process-dev
  fi
}

install_python_tools() {
  cmp -s tests/requirements.txt "$venv/requirements.txt" && return 0
  python3 -m venv "$venv"
  "$venv/bin/pip" install -q -r tests/requirements.txt
  cp tests/requirements.txt "$venv"
}

install_from_pip() {
  local version=$1 folder=$3 packages name
  read -r -a packages <<<"$2"
  for name in nvcc crt runtime; do packages+=("nvidia-cuda-$name==$version.*"); done
  install_python_tools
  "$venv/bin/pip" install -q --target "$folder/wheels" "${packages[@]}" "nvidia-nvvm==$version.*"
  mv "$folder"/wheels/nvidia/cu1?/* "$folder"
  # Wheels hold no links, and both nvcc and CMake look for these.
  ln -s lib "$folder/lib64"
  ln -s "$(basename "$folder"/lib/libcudart.so.*)" "$folder/lib/libcudart.so"
}

# Prints the path of that version's nvcc, after installing it if need be.
toolkit() {
  local version=$1 source=$2 extra=${3:-} folder=$downloads/cuda-$1
  if nvcc --version 2>/dev/null | grep -q "release $version,"; then
    command -v nvcc
    return 0
  fi
  if [[ ! -e $folder/installed ]]; then
    if [[ $source == conda ]] && ! command -v micromamba >/dev/null; then
      say "Without micromamba, CUDA $version cannot be installed, and its tests are skipped"
      [[ -z ${CI:-} ]]
      return
    fi
    say "Installing CUDA $version in $folder"
    rm -rf "$folder"
    if [[ $source == conda ]]; then
      micromamba create -qy -p "$folder" -c conda-forge "cuda-nvcc-impl=$version" "cuda-version=$version" >&2
    else
      install_from_pip "$version" "$extra" "$folder" >&2
    fi
    touch "$folder/installed"
  fi
  echo "$folder/bin/nvcc"
}

# One that CUDA 12.0 refuses.
install_newer_gcc() {
  command -v micromamba >/dev/null || return 0
  export NVCC_GUARD_TEST_NEWER_GCC=$downloads/gcc/bin/x86_64-conda-linux-gnu-g++
  [[ -x $NVCC_GUARD_TEST_NEWER_GCC ]] || micromamba create -qy -p "$downloads/gcc" -c conda-forge 'gxx_impl_linux-64>=14' >&2
}

install_nvrtc() {
  local version source package folder libraries=()
  while read -r version source package; do
    folder=$downloads/nvrtc-$version
    if [[ ! -e $folder/installed ]]; then
      [[ $source == pip ]] || command -v micromamba >/dev/null || continue
      say "Installing NVRTC $version in $folder"
      rm -rf "$folder"
      if [[ $source == pip ]]; then
        "$venv/bin/pip" install -q --target "$folder" "$package"
      else
        micromamba create -qy -p "$folder" -c conda-forge --no-deps "$package" >&2
      fi </dev/null
      touch "$folder/installed"
    fi
    libraries+=("$version=$(find "$folder" -name 'libnvrtc.so.*' | sort | head -1)")
  done < <(grep -v '^#' tests/nvrtc.table)
  NVCC_GUARD_TEST_NVRTC=$(IFS=:; echo "${libraries[*]}")
  export NVCC_GUARD_TEST_NVRTC
}

install_npp() {
  local folder=$downloads/npp library
  export NVCC_GUARD_TEST_NPP=$folder/nvidia/cu13
  [[ ! -e $folder/installed ]] || return 0
  say "Installing NPP in $folder"
  "$venv/bin/pip" install -q --upgrade --no-deps --target "$folder" 'nvidia-npp==13.0.*'
  for library in "$NVCC_GUARD_TEST_NPP"/lib/*.so.13; do ln -sf "${library##*/}" "${library%.13}"; done
  touch "$folder/installed"
}

# Debian 12 has neither Valkey nor a server for S3.
install_servers() {
  apt_install nginx-light openssl munge slurmctld slurmd slurm-client iproute2 sshfs openssh-sftp-server tinyproxy-bin
  PATH=$PATH:/usr/sbin:$downloads/servers/bin
  command -v micromamba >/dev/null || return 0
  [[ -x $downloads/servers/bin/minio ]] ||
    micromamba create -qy -p "$downloads/servers" -c conda-forge valkey-server minio-server >&2
}

# Each argument is a release in tests/cmakes.table.
install_cmakes() {
  local version folder
  export NVCC_GUARD_TEST_CMAKES=$downloads/cmake
  for version; do
    folder=$NVCC_GUARD_TEST_CMAKES/$version
    [[ -x $folder/cmake/data/bin/cmake ]] ||
      "$venv/bin/pip" install -q --upgrade --target "$folder" "$(awk -v v="$version" '$1 == v {print $2}' tests/cmakes.table)"
  done
}

listed_toolkits() { grep -v '^#' tests/toolkits.table; }

setup() {
  shopt -s inherit_errexit
  install_libraries
  apt_install "gcc-$(gcc -dumpversion)-locales" clang meson strace procps binutils lintian man-db zsh fish
  apt_install autoconf gfortran libtirpc-dev musl-tools libc6-dev-i386 "lib32gcc-$(gcc -dumpversion)-dev"
  install_python_tools
  install_cmakes 3.14 3.18 3.22 4.5
  local found=() version source extra nvcc
  while read -r version source extra; do
    nvcc=$(toolkit "$version" "$source" "$extra" </dev/null)
    [[ -z $nvcc ]] || found+=("$nvcc")
  done < <(listed_toolkits)
  NVCC_GUARD_TEST_TOOLKITS=$(IFS=:; echo "${found[*]}")
  export NVCC_GUARD_TEST_TOOLKITS
  install_newer_gcc
  install_nvrtc
  install_npp
  install_servers
  install_wine
  install_windows_nvrtc 11.8
}

# The compiled libraries are conda-forge's, and those that are only headers are the system's.
install_windows_libraries() {
  install_libraries
  apt_install g++-mingw-w64-x86-64-posix wixl msitools
  local include=$windows/libs/Library/include name
  [[ ! -e $include/Windows.h ]] || return 0
  say "Installing libraries for Windows in $windows"
  rm -rf "$windows/libs"
  # Later releases of libcurl bring 35 MB of ICU.
  micromamba create -qy -p "$windows/libs" --platform win-64 -c conda-forge \
    libsqlite zstd libsodium libcurl=8.18 >&2
  for name in boost catch2 fmt nlohmann toml++; do ln -s "/usr/include/$name" "$include"; done
  # Boost spells it so.
  echo '#include <windows.h>' >"$include/Windows.h"
}

# NVIDIA's own nvcc.exe, and the clang that stands in for cl.exe.
install_wine() {
  apt_install wine wine64
  export NVCC_GUARD_TEST_WINDOWS=$windows
  [[ ! -e $windows/installed ]] || return 0
  "$venv/bin/pip" install -q --upgrade --platform win_amd64 --only-binary :all: --target "$windows/wheels" \
    nvidia-cuda-{nvcc,crt,runtime,cccl}'==13.0.*' 'nvidia-nvvm==13.0.*' 'ziglang==0.17.*'
  touch "$windows/installed"
}

# Each argument is a release in tests/nvrtc.table.
install_windows_nvrtc() {
  local version folder
  for version; do
    folder=$windows/nvrtc-$version
    [[ ! -e $folder/installed ]] || continue
    "$venv/bin/pip" install -q --upgrade --platform win_amd64 --only-binary :all: --target "$folder" \
      "$(awk -v v="$version" '$1 == v {print $3}' tests/nvrtc.table)"
    touch "$folder/installed"
  done
}

install_windows_builders() {
  [[ -e $windows/builders/bin/ninja.exe ]] || "$venv/bin/pip" install -q --upgrade --platform win_amd64 \
    --only-binary :all: --target "$windows/builders" 'cmake==3.31.*' ninja
}

install_windows_python() {
  [[ -e $windows/python/python.exe ]] ||
    micromamba create -qy -p "$windows/python" --platform win-64 -c conda-forge python=3.12 >&2
}

# A compiler and libraries for glibc 2.28.
install_portable_toolchain() {
  cmp -s packaging/portable.txt "$portable/portable.txt" && return 0
  say "Installing the compiler and the libraries for the packages in $portable"
  rm -rf "$portable"
  # The libraries look for their own settings under that prefix, so it must be one that only root can write.
  micromamba create -qy -p "$portable" --relocate-prefix /usr -c conda-forge --file packaging/portable.txt >&2
  sed -i 's|-rpath /usr/lib||' "$portable"/lib/gcc/*/*/specs
  python3 packaging/copy_notices.py "$portable"
  cp packaging/portable.txt "$portable"
}

# Only the headers of these releases of tests/pytorch.table.
install_pytorch_headers() {
  local name version folder
  export NVCC_GUARD_TEST_PYTORCH=$downloads/pytorch
  for name; do
    version=$(awk -v name="$name" '$1 == name { print $2 }' tests/pytorch.table)
    folder=$NVCC_GUARD_TEST_PYTORCH/$name
    [[ ! -e $folder/$version ]] || continue
    say "Installing the headers of PyTorch $version in $folder"
    apt_install unzip
    rm -rf "$folder"
    "$venv/bin/pip" download -q --no-deps --no-cache-dir --only-binary :all: --python-version 3.12 -d "$folder" "torch==$version"
    unzip -q "$folder"/*.whl 'torch/include/*' -d "$folder"
    rm "$folder"/*.whl
    touch "$folder/$version"
  done
}

# Uses the nvcc on PATH, or else installs one.
choose_nvcc() {
  local version source extra nvcc

  command -v nvcc >/dev/null && return 0
  shopt -s inherit_errexit
  read -r version source extra < <(listed_toolkits | grep -m1 ' pip ')
  nvcc=$(toolkit "$version" "$source" "$extra")
  PATH=$(dirname "$nvcc"):$PATH
}

install_pytorch() {
  setup
  apt_install python3-dev
  build --target nvcc-guard nvcc-guardd
  [[ -x $downloads/python/bin/pip ]] || python3 -m venv "$downloads/python"
  "$downloads/python/bin/pip" install -q -r tests/python/requirements.txt
}
