// The `hostwarp` that a wheel puts on PATH. It becomes the real one, in opt/hostwarp. Unlike a
// script, it passes on every variable and signal disposition as it got them.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "os/installation.h"
#include "os/message.h"

int main(int, char** arguments) {
  const std::string program = hostwarp::os::installedPath("opt/hostwarp/bin/hostwarp");
  execv(program.c_str(), arguments);
  hostwarp::os::say({"cannot run ", program, ": ", strerror(errno), "; install Hostwarp again"});
  return EXIT_FAILURE;
}
