// The spellings and the arithmetic of old PTX, which the driver still takes.
// libs: -lcuda
#include "text_kernel.h"

void attempt(const std::string& version, const std::string& target, const std::string& statements,
             const std::string& before = "") {
  const std::string text = text_kernel(".version " + version + "\n.target " + target + "\n" + before, statements);
  show(version + " " + target + " " + statements, outcome_of(text.c_str()));
}

int main() {
  enter_new_context();
  for (const char* statements :
       {"mad.f32 r, x, x, y;", "add.f32 r, tiny, tiny;", "mad.sat.f32 r, tiny, x, tiny;", "neg.f32 r, tiny;",
        "max.f32 r, tiny, tiny;", "mov.f32 r, tiny;", "setp.gt.f32 p, tiny, 0.0; selp.f32 r, x, y, p;",
        "cvt.rpi.s32.f32 n, tiny; mov.b32 r, n;", "div.full.f32 r, tiny, 1.0;",
        "cvt.s32.u16 n, %ntid.x; mov.b32 r, n;"})
    attempt("1.4", "sm_10", statements);

  for (const char* version : {"1.4", "2.3"}) {
    attempt(version, "sm_13", "cvt.f64.f32 d, tiny; st.global.b64 [at+24], d; exit;");
    attempt(version, "sm_13", "mov.b64 d, 0x36a0000000000000; cvt.rn.f32.f64 r, d;");
    attempt(version, "sm_13", "cvt.rpi.s64.f32 d, tiny; st.global.b64 [at+24], d; exit;");
  }
  attempt("8.0", "sm_13", "add.f32 r, tiny, tiny;");
  attempt("2.0", "sm_20", "mad.f32 r, tiny, 1.0, tiny;");
  attempt("1.4", "sm_10, map_f64_to_f32", "ld.global.f64 d, [at+16]; add.f64 d, d, d; st.global.f64 [at+24], d; exit;");
  attempt("1.4", "sm_10", "mov.f32 outer1, x; mov.f32 r, outer1;", ".reg .f32 outer<2>;");
  attempt("2.3", "sm_20", "st.local.f32 [outer], x; ld.local.f32 r, [outer];", ".local .f32 outer;");
  attempt("2.1", "sm_20", "ld.const[0].f32 r, [two];", ".const[0] .f32 two = 2.0;");
  attempt("6.3", "sm_70", "shfl.idx.b32 r, x, 0, 31;");
  attempt("6.4", "sm_70", "shfl.idx.b32 r, x, 0, 31;");

  show("parameters in the body, and no rounding", outcome_of(R"(
    .version 1.3
    .target sm_13
    .entry k {
      .reg .u64 at; .reg .f32 f; .reg .f64 d;
      .param .u64 words;
      ld.param.u64 at, [words];
      ld.global.f32 f, [at+12]; ex2.f32 f, f; rcp.f32 f, f; div.f32 f, f, 4.0; st.global.f32 [at+24], f;
      ld.global.f64 d, [at+16]; mad.f64 d, d, d, 8.0; sqrt.f64 d, d; div.f64 d, d, 2.0;
      cvt.rn.f32.f64 f, d; st.global.f32 [at+28], f;
    })"));
}
