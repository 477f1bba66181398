"""usage: toolchain.py PREFIX

Installs from conda-forge all that the portable build needs. It takes no conda and no root. The
licences of what ends up in our packages are put in PREFIX/notices.
"""

import asyncio
import shutil
import sys
from pathlib import Path

import rattler

# Solved together. The sysroot decides the oldest glibc that the result runs on.
TOOLS = [
    "clangdev 22.1.*",
    "clangxx 22.1.*",
    "cmake",
    "compiler-rt 22.1.*",
    "gxx_impl_linux-64 14.*",
    "lld 22.1.*",
    "llvm-openmp 22.1.*",
    "llvmdev 22.1.*",
    "ninja",
    "python",
    "sysroot_linux-64 2.28.*",
    "wheel",
    "zlib",
    "zstd-static",
]
# Taken without what they depend on, since we only link them. They are as near as may be to the
# versions in Debian 12, which the tests run on.
LIBRARIES = [
    "backtrace",
    "boost-cpp 1.70.*",  # The last with static libraries.
    "cli11 2.3.*",
    "fmt 9.1.*",
    "gemmi 0.7.*",
    "lz4-c 1.9.4.*",
    "lz4-c-static 1.9.4.*",
    "nlohmann_json 3.11.*",
    "openblas 0.3.21.* pthreads*",
    "tbb 2021.8.*",
    "tbb-devel 2021.8.*",
    "xxhash 0.8.*",
]
SHIPPED_TOOLS = {"clangdev", "compiler-rt", "lld", "llvm-openmp", "llvmdev", "zlib", "zstd"}


async def solve(specifications: list[str]) -> list[rattler.RepoDataRecord]:
    machine = rattler.VirtualPackage.detect()
    return list(await rattler.solve(["conda-forge"], specifications, virtual_packages=machine))


async def install(prefix: Path) -> None:
    records = await solve(TOOLS)
    shipped = set(SHIPPED_TOOLS)
    for library in LIBRARIES:
        name = library.split()[0]
        records += [found for found in await solve([library]) if found.name.normalized == name]
        shipped.add(name.removesuffix("-devel").removesuffix("-static"))
    await rattler.install(records, prefix, show_progress=False)

    for path in (prefix / "conda-meta").glob("*.json"):
        package = rattler.PrefixRecord.from_path(path)
        if package.name.normalized in shipped:
            licences = Path(package.extracted_package_dir or "") / "info/licenses"
            target = prefix / "notices" / package.name.normalized
            shutil.copytree(licences, target, dirs_exist_ok=True)
    shutil.copytree(
        prefix / "share/licenses/libstdc++", prefix / "notices/libstdc++", dirs_exist_ok=True
    )


asyncio.run(install(Path(sys.argv[1]).absolute()))
