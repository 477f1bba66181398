// The matrices of level 2 of which only a band is stored: a triangle is the widest such band.
#pragma once

#include "libraries/cublas/definitions.h"

namespace hostwarp::libraries::cublas {

struct Band {
  enum class Storage { Full, Banded, Packed };

  const void* data;
  DataType type;
  Storage storage;
  Size rows, columns, below, above, ld;
  bool isGeneral = false;        // If not, it is square and lies on one side of its diagonal.
  bool hasUnitDiagonal = false;  // Which is not stored.

  // These check their arguments.
  static Band triangle(RoutineForm form, FillMode fill, Size n, const void* data, Size ld) {
    requireValid(BlasMatrix{data, form.type, n, n, ld});
    return oneSided(form, Storage::Full, fill, n, n, data, ld);
  }
  static Band narrow(RoutineForm form, FillMode fill, Size n, Size width, const void* data,
                     Size ld) {
    require(width >= 0 && ld > width);
    return oneSided(form, Storage::Banded, fill, n, width, data, ld);
  }
  static Band packed(RoutineForm form, FillMode fill, Size n, const void* data) {
    return oneSided(form, Storage::Packed, fill, n, n, data, 0);
  }

  // The stored elements of one column.
  template <class T>
  struct Column {
    T* data;
    Size first, count;
  };

  template <class T>
  Column<T> open(Run& run, MemoryUse use, Size column) const {
    Size first = std::max<Size>(0, column - above),
         end = column + std::min(below + 1, rows - column);
    if (hasUnitDiagonal) isLower() ? ++first : --end;
    const Size rowZero = storage == Storage::Full     ? column * ld
                         : storage == Storage::Banded ? column * ld + above - column
                         : isLower()                  ? column * (2 * rows - column - 1) / 2
                                                      : column * (column + 1) / 2;
    const Size count = std::max<Size>(0, end - first);
    const BlasMatrix stored{static_cast<const T*>(data) + rowZero + first, type, count, 1, count};
    return {static_cast<T*>(stored.open(run, use).data), first, count};
  }

  // Takes the diagonal element out of a column of a one-sided band.
  template <class T>
  T takeDiagonal(Column<T>& column) const {
    if (hasUnitDiagonal) return 1;
    --column.count;
    if (!isLower()) return column.data[column.count];
    ++column.first;
    return *column.data++;
  }

  bool isLower() const { return above == 0; }

 private:
  static Band oneSided(RoutineForm form, Storage storage, FillMode fill, Size n, Size width,
                       const void* data, Size ld) {
    requireAllValid(fill, n);
    const bool isLower = fill == CUBLAS_FILL_MODE_LOWER;
    return {data, form.type, storage, n, n, isLower ? width : 0, isLower ? 0 : width, ld};
  }
};

}  // namespace hostwarp::libraries::cublas
