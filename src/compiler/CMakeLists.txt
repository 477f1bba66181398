file(GLOB sources CONFIGURE_DEPENDS
  *.cpp analysis/*.cpp check/*.cpp codegen/*.cpp cpu/*.cpp debug/*.cpp ir/*.cpp passes/*.cpp
  plan/*.cpp widen/*.cpp)
add_library(hostwarp_back_end STATIC ${sources})
target_link_libraries(hostwarp_back_end PUBLIC hostwarp_headers hostwarp_llvm)
target_precompile_headers(hostwarp_back_end PRIVATE ${HOSTWARP_LLVM_HEADERS})

hostwarp_add_subdirectories()
