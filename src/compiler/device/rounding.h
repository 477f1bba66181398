// What the device library and its callers in the front end agree on. Freestanding.
#pragma once

namespace hostwarp::device {

enum class Rounding : unsigned {
  Nearest,  // Ties go to the even neighbour.
  Zero,
  Down,
  Up,
  NearestAway,
  // An inexact result gets an odd last bit. Rounding that again, to two or more bits fewer, gives
  // the same as rounding only once.
  Odd,
};

}  // namespace hostwarp::device
