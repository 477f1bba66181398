// libs: -lcuda
// Hand-written PTX with rare kinds of storage: variables inside functions, aliases, open arrays of
// arguments, the stack, and addresses of 32 bits.
#define ISA_DRIVER_API
#include "isa_check.h"

// Wraps a body in an entry that loads %x = in[%t] and finally stores out[%t] = %y.
static std::string program(const std::string& globals, const std::string& body) {
  return ".version 8.0\n.target sm_80\n.address_size 64\n" + globals + R"(
.visible .entry test(.param .u64 in, .param .u64 out)
{
  .reg .u32 %t, %x, %y;
  .reg .u64 %in, %out;
  ld.param.u64 %in, [in];
  ld.param.u64 %out, [out];
  mov.u32 %t, %tid.x;
  mad.wide.u32 %in, %t, 4, %in;
  mad.wide.u32 %out, %t, 4, %out;
  ld.u32 %x, [%in];
  mov.u32 %y, 0;
)" + body + R"(
  st.u32 [%out], %y;
})";
}

MODULE("variables inside a function", 8, 8, program("", R"(
  .global .u32 rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
  .const .u32 seven = 7;
  ld.global.u32 %y, [rows+16];
  ld.const.u32 %x, [seven];
  mad.lo.u32 %y, %y, %t, %x;
  { .const .u32 seven = 700; ld.const.u32 %x, [seven]; }
  add.u32 %y, %y, %x;
)"))

MODULE("an alias", 8, 8, program(R"(
.func (.param .b32 r) twice(.param .b32 a) { .reg .u32 v; ld.param.u32 v, [a]; add.u32 v, v, v; st.param.u32 [r], v; ret; }
.func (.param .b32 r) doubled(.param .b32 a);
.alias doubled, twice;
)", "call (%y), doubled, (%x);"))

MODULE("an open array of arguments", 8, 8, program(R"(
.func (.param .b32 r) pick(.param .b32 which, .param .align 4 .b8 rest[])
{
  .reg .u32 v;
  ld.param.u32 v, [rest+8];
  st.param.u32 [r], v;
  ret;
}
)", R"(
  .param .align 4 .b8 list[12];
  st.param.u32 [list+8], %x;
  call (%y), pick, (2, list);
)"))

MODULE("the address of a parameter", 8, 8, program(R"(
.func (.param .b32 r) pick(.param .align 16 .b8 words[16], .param .b32 which)
{
  .reg .u32 v;
  .reg .u64 p;
  mov.u64 p, words;
  ld.param.u32 v, [which];
  mad.wide.u32 p, v, 4, p;
  ld.local.u32 v, [p];
  st.param.u32 [r], v;
  ret;
}
)", R"(
  .param .align 16 .b8 list[16];
  st.param.v4.u32 [list], {%x, %t, 5, 6};
  and.b32 %x, %t, 3;
  call (%y), pick, (list, %x);
)"))

MODULE("32-bit local and constant addresses", 8, 8, program(".const .u32 table[4] = {10, 20, 30, 40};", R"(
  .local .u32 frame[4];
  .reg .u32 p, i;
  and.b32 i, %t, 3;
  mov.u32 p, table;
  mad.lo.u32 p, i, 4, p;
  ld.const.u32 %y, [p];
  mov.u32 p, frame;
  mad.lo.u32 p, i, 4, p;
  st.local.u32 [p], %y;
  ld.local.u32 %y, frame[i];
)"))

MODULE("alloca", 40, 40, program("", R"(
  .reg .u64 size, first, second, top;
  mad.wide.u32 size, %t, 8, 8;
  alloca.u64 first, size;
  st.local.u32 [first], %x;
  stacksave.u64 top;
  alloca.u64 second, 64, 16;
  st.local.u32 [second+60], %t;
  ld.local.u32 %y, [second+60];
  stackrestore.u64 top;
  ld.local.u32 %x, [first];
  add.u32 %y, %y, %x;
)"))
