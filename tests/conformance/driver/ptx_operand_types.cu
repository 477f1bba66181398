// The driver refuses registers of the wrong type, and versions of PTX that it does not know.
// libs: -lcuda
#include "../api_check.h"

CUresult load(const std::string& version, const std::string& body) {
  const std::string text = ".version " + version + R"(
.target sm_75
.address_size 64
.visible .entry kernel() {
  .reg .b16 b16; .reg .b32 b32; .reg .b64 b64; .reg .u32 u32; .reg .s32 s32; .reg .u64 u64;
  .reg .f32 f32; .reg .f64 f64; .reg .pred p;
)" + body + "\nret;\n}\n";
  CUmodule module;
  return cuModuleLoadData(&module, text.c_str());
}

int main() {
  MUST(cudaFree(nullptr));
  for (const char* instruction : {
           "add.u32 s32, b32, u32;",
           "add.u32 u32, u32, f32;",
           "add.u32 u32, u64, u32;",
           "add.f32 u32, f32, f32;",
           "and.b32 f32, u32, f32;",
           "mul.wide.u32 u64, u32, u32;",
           "mul.lo.u32 u64, u32, u32;",
           "mad.wide.s32 u64, s32, s32, s32;",
           "shl.b64 u64, u64, u32;",
           "shl.b64 u64, u64, u64;",
           "popc.b64 u32, f64;",
           "popc.b64 u64, u64;",
           "setp.lt.f32 p, f32, s32;",
           "selp.f64 f64, f64, f32, p;",
           "mov.b32 f32, u32;",
           "mov.f32 f32, u32;",
           "ld.global.u8 u64, [u64];",
           "ld.global.f32 b64, [u64];",
           "ld.global.f32 f64, [u64];",
           "ld.global.u32 f32, [u64];",
           "st.global.u16 [u64], u32;",
           "st.global.u64 [u64], u32;",
           "cvt.rn.f32.s16 f32, s32;",
           "cvt.rn.f32.s32 f32, f32;",
           "atom.global.add.u32 u64, [u64], u32;",
       })
    show(instruction, load("7.0", instruction));
  for (const char* version : {"6.5", "6.6", "7.9", "8.8", "9.8", "10.0"})
    show(std::string("version ") + version, load(version, ""));
}
