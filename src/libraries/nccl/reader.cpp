#include "libraries/nccl/reader.h"

#include <algorithm>
#include <cstring>

#include "libraries/nccl/reduction.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::nccl {
namespace {

constexpr int64_t kChunksOfWindow = kChunksUnderWay / 2;

using Route = Mesh::Route;

}  // namespace

RemoteBytes Reader::Job::placeOf(const RemoteOperand& source, int64_t chunk) const {
  const uint64_t offset = chunk * kChunkBytes;
  return {source.operation, source.address + offset, std::min(kChunkBytes, bytes - offset)};
}

void Reader::copy(const Signature& signature, const RemoteOperand& source, char* to,
                  uint64_t bytes) {
  const bool isInPlace =
      source.rank == mesh_.rank() && source.address == reinterpret_cast<uint64_t>(to);
  if (!isInPlace) perform({signature, {&source, 1}, to, bytes, /*reduces=*/false});
}

void Reader::reduce(const Signature& signature, std::span<const RemoteOperand> sources, char* to,
                    uint64_t bytes) {
  perform({signature, sources, to, bytes, /*reduces=*/true});
}

void Reader::perform(const Job& job) {
  const auto chunks = static_cast<int64_t>((job.bytes + kChunkBytes - 1) / kChunkBytes);
  const bool needsMessages = std::ranges::any_of(job.sources, [&](const RemoteOperand& source) {
    return mesh_.routeTo(source.rank) == Route::Messages;
  });
  needsMessages ? performByMessages(job, chunks) : fillChunks(job, 0, chunks, {});
}

// The next window of chunks is on its way while one is filled.
void Reader::performByMessages(const Job& job, int64_t chunks) {
  std::deque<uint64_t> requests;
  int64_t requested = 0;
  for (int64_t first = 0; first < chunks; first += kChunksOfWindow) {
    for (; requested < std::min(chunks, first + 2 * kChunksOfWindow); ++requested) {
      for (const RemoteOperand& source : job.sources) {
        if (mesh_.routeTo(source.rank) == Route::Messages)
          requests.push_back(mesh_.request(source.rank, job.placeOf(source, requested)));
      }
    }
    const int64_t count = std::min(kChunksOfWindow, chunks - first);
    std::vector<Packet> answers(count * job.sources.size());
    for (size_t i = 0; i < answers.size(); ++i) {
      const int rank = job.sources[i % job.sources.size()].rank;
      if (mesh_.routeTo(rank) != Route::Messages) continue;
      answers[i] = awaitAnswer(job, rank, requests.front());
      requests.pop_front();
    }
    fillChunks(job, first, count, answers);
  }
}

Packet Reader::awaitAnswer(const Job& job, int rank, uint64_t request) {
  while (true) {
    if (std::optional<Packet> answer = inbox_.takeAnswer(rank, request)) return *std::move(answer);
    inbox_.requirePresent(rank, job.signature);
    waiter_.awaitMessages();
  }
}

// Unless there are none, there is an answer for each chunk and source.
void Reader::fillChunks(const Job& job, int64_t first, int64_t count,
                        std::span<const Packet> answers) {
  const size_t perChunk = answers.empty() ? 0 : job.sources.size();
  std::atomic<int> recaller = -1;
  run_.forEach(count, [&](int64_t i) {
    if (recaller >= 0) return;
    if (const auto rank = fillChunk(job, first + i, answers.subspan(i * perChunk, perChunk)))
      recaller = *rank;
  });
  if (recaller >= 0) explainRecall(job, recaller);
}

// Returns the rank whose bytes were not to be had, if any.
std::optional<int> Reader::fillChunk(const Job& job, int64_t chunk,
                                     std::span<const Packet> answers) {
  char* const to = job.to + chunk * kChunkBytes;
  const uint64_t bytes = job.placeOf(job.sources[0], chunk).bytes;
  std::vector<ScaledInput> operands;
  std::vector<std::shared_lock<std::shared_mutex>> loans;
  std::vector<Scratch<char>> copies;
  for (size_t i = 0; i < job.sources.size(); ++i) {
    const RemoteOperand& source = job.sources[i];
    const RemoteBytes place = job.placeOf(source, chunk);
    const void* elements = reinterpret_cast<const void*>(place.address);
    switch (mesh_.routeTo(source.rank)) {
      case Route::SameProcess:
        if (!loans.emplace_back(mesh_.loansOf(source.rank).borrow(place))) return source.rank;
        break;
      case Route::ProcessMemory: {
        char* space = job.reduces ? copies.emplace_back(bytes).data() : to;
        if (!mesh_.copyFrom(source.rank, place, space)) return source.rank;
        elements = space;
        break;
      }
      case Route::Messages:
        if (answers[i].bytes.size() != bytes) return source.rank;
        elements = answers[i].bytes.data();
    }
    operands.push_back({elements, source.factor});
  }
  if (job.reduces) {
    const Signature& signature = job.signature;
    nccl::reduce(signature.type, signature.reduction, operands, to,
                 bytes / bytesOf(signature.type));
  } else if (operands[0].elements != to) {
    std::memmove(to, operands[0].elements, bytes);
  }
  return {};
}

// The rank has failed or died, and the reason is on its way.
void Reader::explainRecall(const Job& job, int rank) {
  constexpr int kWaits = 30;
  for (int waits = 0; waits < kWaits; waits += waiter_.awaitMessages() ? 0 : 1)
    inbox_.requirePresent(rank, job.signature);
  fail(ncclSystemError,
       fmt::format("rank {} cannot read the memory of rank {}; NCCL_P2P_DISABLE=1 does without",
                   mesh_.rank(), rank));
}

}  // namespace hostwarp::libraries::nccl
