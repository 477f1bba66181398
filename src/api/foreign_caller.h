// Diagnoses a request for the driver's private export tables, which we do not have.
#pragma once

#include <string>

namespace hostwarp::api {

// Names the file that this thread has called from, why it cannot run, and the cure.
std::string explainForeignCaller();

}  // namespace hostwarp::api
