// Whether the registers of an instruction are declared with types that it takes.
#pragma once

#include "ptx/body.h"
#include "ptx/forms.h"

namespace hostwarp::ptx {

// Throws ptx::PtxError only for what NVIDIA's assembler refuses too.
void requireOperandTypes(const Instruction& instruction, const Form& form, uint32_t line);

}  // namespace hostwarp::ptx
