#include "libraries/cufft/transform.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "libraries/cufft/axis.h"
#include "libraries/numeric/elements.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cufft {
namespace {

template <class Real>
struct TransformArray {
  Real* data;
  ArrayLayout layout;

  TransformArray items(int64_t first, int64_t count) const {
    TransformArray some = {data + first * layout.strides[0], layout};
    some.layout.sizes[0] = count;
    return some;
  }
};

// All but one, and then `last`.
LineIndices without(int axis, LineIndices values, int64_t last) {
  std::shift_left(values.begin() + axis, values.end(), 1);
  values[3] = last;
  return values;
}

int64_t elementsIn(const LineIndices& sizes) { return sizes[0] * sizes[1] * sizes[2] * sizes[3]; }

template <class From, class To>
void copyArray(Run& run, const TransformArray<From>& from, const TransformArray<To>& to) {
  const LineIndices& sizes = from.layout.sizes;
  const int64_t count = elementsIn(sizes), parts = from.layout.parts;
  run.forEach((count - 1) / kTileElements + 1, [&](int64_t tile) {
    const int64_t end = std::min((tile + 1) * kTileElements, count);
    for (int64_t element = tile * kTileElements; element < end;) {
      const From* source = from.data;
      To* destination = to.data;
      for (int64_t axis = 3, rest = element; axis >= 0; rest /= sizes[axis--]) {
        source += rest % sizes[axis] * from.layout.strides[axis];
        destination += rest % sizes[axis] * to.layout.strides[axis];
      }
      const int64_t inRow = std::min(sizes[3] - element % sizes[3], end - element);
      const int64_t fromStep = from.layout.strides[3], toStep = to.layout.strides[3];
      for (int64_t part = 0; part < parts; ++part)
        for (int64_t i = 0; i < inRow; ++i)
          destination[i * toStep + part] = convert<To>(source[i * fromStep + part]);
      element += inRow;
    }
  });
}

// Whether, in place, each row's results fall on no other row's input.
bool rowsStayInPlace(const ArrayLayout& input, const ArrayLayout& output) {
  for (int axis = 0; axis < 3; ++axis)
    if (input.sizes[axis] > 1 && input.strides[axis] != output.strides[axis]) return false;
  if (input.parts == output.parts) return input.strides[3] == output.strides[3];
  return input.strides[3] == input.parts && output.strides[3] == output.parts;
}

// Memory holds `Stored` numbers, and the arithmetic is in `Real`.
template <class Stored, class Real>
class TypedTransform final : public Transform {
 public:
  explicit TypedTransform(const FftProblem& problem) : Transform(problem) {
    // A longer transform's tables are made only when it runs, since its data may never fit in
    // memory.
    constexpr int64_t kLongestPreparedEarly = 1 << 24;
    const LineIndices& sizes = problem.sizes();
    if (std::max({sizes[1], sizes[2], sizes[3]}) <= kLongestPreparedEarly) prepare();
  }

  void run(Run& run, void* input, void* output, bool isForward) const override {
    prepare();
    const TransformArray<Stored> from = {static_cast<Stored*>(input),
                                         problem().input(input == output)};
    const TransformArray<Stored> to = {static_cast<Stored*>(output),
                                       problem().output(input == output)};
    if constexpr (std::is_same_v<Stored, Real>) {
      if (input != output || rowsStayInPlace(from.layout, to.layout))
        return transformBatch(run, from, to, isForward);
    }
    const ArrayLayout packedFrom = ArrayLayout::packed(from.layout.sizes, from.layout.parts);
    const ArrayLayout packedTo = ArrayLayout::packed(to.layout.sizes, to.layout.parts);
    const Scratch<Real> before(packedFrom.span()), after(packedTo.span());
    copyArray<Stored, Real>(run, from, {before.data(), packedFrom});
    transformBatch(run, {before.data(), packedFrom}, {after.data(), packedTo}, isForward);
    copyArray<Real, Stored>(run, {after.data(), packedTo}, to);
  }

 private:
  void prepare() const {
    std::call_once(isPrepared_, [&] {
      const LineIndices& sizes = problem().sizes();
      for (int axis = 1; axis < 4; ++axis) {
        if (axis < 3 && sizes[axis] == 1) continue;
        axes_[axis].emplace(axis == 3 ? problem().kind() : TransformKind::Complex, sizes[axis],
                            elementsIn(sizes) / sizes[axis], axis == 3);
      }
    });
  }

  // Where it can, a tile does all the work on a few items of the batch, which stay in its cache.
  void transformBatch(Run& run, const TransformArray<Real>& from, const TransformArray<Real>& to,
                      bool isForward) const {
    const int64_t batch = from.layout.sizes[0],
                  itemElements = elementsIn(problem().sizes()) / batch;
    const bool hasOneAxis = !axes_[1] && !axes_[2];
    const bool areItemsApart = from.layout.strides[0] > from.layout.strides[3];
    const int64_t tileItems = std::max<int64_t>(kTileElements / itemElements, 1);
    const int64_t tiles = (batch - 1) / tileItems + 1;
    if (hasOneAxis || !areItemsApart ||
        (itemElements > kTileElements && tiles < kTilesPerWorker * run.workers()))
      return transformAxes(run, from, to, isForward);
    run.forEach(tiles, [&](int64_t tile) {
      const int64_t first = tile * tileItems, count = std::min(tileItems, batch - first);
      transformAxes(run, from.items(first, count), to.items(first, count), isForward);
    });
  }

  void transformAxes(Run& run, const TransformArray<Real>& from, const TransformArray<Real>& to,
                     bool isForward) const {
    const auto along = [&](int axis, const TransformArray<Real>& source,
                           const TransformArray<Real>& destination) {
      if (!axes_[axis]) return;
      const LineIndices &in = source.layout.strides, &out = destination.layout.strides;
      axes_[axis]->transform(run, isForward, without(axis, source.layout.sizes, 1),
                             {source.data, in[axis], without(axis, in, 0)},
                             {destination.data, out[axis], without(axis, out, 0)});
    };
    if (problem().kind() == TransformKind::ComplexToReal) {
      along(1, from, from), along(2, from, from), along(3, from, to);
    } else {
      along(3, from, to), along(2, to, to), along(1, to, to);
    }
  }

  mutable std::once_flag isPrepared_;
  mutable std::optional<Axis<Real>> axes_[4];
};

// `use` is Run's function for reading, writing or updating.
template <class Use>
void* locateArray(Run& run, void* data, const ArrayLayout& layout, int64_t realBytes,
                  const Use& use) {
  const DataShape whole = contiguous(layout.span()).ofSize(realBytes);
  if (!run.isChecked()) return use(data, whole);
  const auto [sizes, strides, parts] = layout;
  const DataShape row =
      strides[3] == parts ? contiguous(sizes[3] * parts) : matrix(parts, sizes[3], strides[3]);
  const DataShape plane = row.batched(sizes[2], strides[2]).ofSize(realBytes);
  for (int64_t item = 0; item < sizes[0]; ++item)
    for (int64_t i = 0; i < sizes[1]; ++i)
      use(static_cast<char*>(data) + (item * strides[0] + i * strides[1]) * realBytes, plane);
  return run.locate(data, whole);
}

}  // namespace

std::shared_ptr<const Transform> Transform::of(const FftProblem& problem) {
  std::shared_ptr<const Transform> transform;
  require(dispatch<float, double, Half, BFloat16>(problem.realType(), [&]<class Stored>(Stored) {
    using Real = std::conditional_t<std::is_class_v<Stored>, float, Stored>;
    transform = std::make_shared<TypedTransform<Stored, Real>>(problem);
  }));
  return transform;
}

bool Transform::overwritesInput() const {
  return problem_.kind() == TransformKind::ComplexToReal &&
         problem_.sizes()[1] * problem_.sizes()[2] > 1;
}

void Transform::runOnDevice(Run& run, void* input, void* output, bool isForward) const {
  void* from = locateArray(run, input, problem_.input(input == output), problem_.realBytes(),
                           [&](void* data, const DataShape& shape) {
                             return overwritesInput() ? run.update(data, shape)
                                                      : const_cast<void*>(run.read(data, shape));
                           });
  void* to =
      locateArray(run, output, problem_.output(input == output), problem_.realBytes(),
                  [&](void* data, const DataShape& shape) { return run.write(data, shape); });
  this->run(run, from, to, isForward);
}

}  // namespace hostwarp::libraries::cufft
