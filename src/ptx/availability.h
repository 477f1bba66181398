// Whether a module's target and version allow an instruction.
#pragma once

#include "ptx/body.h"
#include "ptx/forms.h"

namespace hostwarp::ptx {

// Goes by the form, the operands and the special registers among them. Throws ptx::PtxError.
void requireAvailable(const Instruction& instruction, const Form& form, const Dialect& dialect,
                      uint32_t line);

}  // namespace hostwarp::ptx
