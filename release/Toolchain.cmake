# The portable build's compilers and libraries, which toolchain.py has installed.
set(tools "$ENV{HOSTWARP_TOOLCHAIN}")
set(triple x86_64-conda-linux-gnu)

set(CMAKE_C_COMPILER "${tools}/bin/clang")
set(CMAKE_CXX_COMPILER "${tools}/bin/clang++")
set(CMAKE_SYSROOT "${tools}/${triple}/sysroot")
set(CMAKE_PREFIX_PATH "${tools}")
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)

# conda's own settings would put its folder in every search path.
set(flags "--no-default-config --target=${triple} -isystem \"${tools}/include\"")
set(CMAKE_C_FLAGS_INIT "${flags}")
set(CMAKE_CXX_FLAGS_INIT "${flags}")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -Wl,--strip-debug") # That of the C++ library.
endforeach()
# Before glibc 2.34 these were libraries of their own. With libgcc.a first, the system's libgcc_s
# serves only exceptions, and may be old.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT
  "-Wl,--push-state,--as-needed -lpthread -ldl -lrt -Wl,--pop-state -lgcc")

set(HOSTWARP_CLANG "${CMAKE_CXX_COMPILER}" CACHE FILEPATH "")
set(HOSTWARP_NOTICES "${tools}/notices" CACHE PATH "")
