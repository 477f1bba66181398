// libs: -lnccl
// What NCCL refuses, and with which status.
#include "nccl_check.h"

void making() {
  ncclUniqueId id;
  ncclComm_t made[2];
  const int twice[] = {0, 0}, absent[] = {99};
  show("no version", ncclGetVersion(nullptr));
  show("no id", ncclGetUniqueId(nullptr));
  MUST(ncclGetUniqueId(&id));
  show("no ranks", ncclCommInitRank(made, 0, id, 0));
  show("rank too high", ncclCommInitRank(made, 1, id, 1));
  show("rank negative", ncclCommInitRank(made, 1, id, -1));
  show("no result", ncclCommInitAll(nullptr, 1, nullptr));
  show("negative count", ncclCommInitAll(made, -1, nullptr));
  show("absent device", ncclCommInitAll(made, 1, absent));
  show("one device twice", ncclCommInitAll(made, 2, twice));
  MUST(ncclGroupStart());
  MUST(ncclCommInitRank(made, 2, id, 0));
  MUST(ncclCommInitRank(made + 1, 2, id, 1));
  show("two ranks on one device", ncclGroupEnd());

  const auto configured = [&](const char* label, auto change) {
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    change(config);
    MUST(ncclGetUniqueId(&id));
    show(label, ncclCommInitRankConfig(made, 1, id, 0, &config));
  };
  configured("config not initialised", [](ncclConfig_t& config) { config.magic = 0; });
  configured("blocking", [](ncclConfig_t& config) { config.blocking = 2; });
  configured("cluster", [](ncclConfig_t& config) { config.cgaClusterSize = -1; });
  configured("least blocks", [](ncclConfig_t& config) { config.minCTAs = 0; });
  configured("crossed limits", [](ncclConfig_t& config) { config.minCTAs = 4, config.maxCTAs = 2; });
  configured("split share", [](ncclConfig_t& config) { config.splitShare = 2; });
}

void calling(ncclComm_t comm, float* data) {
  const auto type = static_cast<ncclDataType_t>(ncclNumTypes);
  show("no communicator", ncclAllReduce(data, data, 1, ncclFloat, ncclSum, nullptr, nullptr));
  show("type", ncclAllReduce(data, data, 1, type, ncclSum, comm, nullptr));
  show("operator", ncclAllReduce(data, data, 1, ncclFloat, ncclRedOp_t(77), comm, nullptr));
  show("root", ncclBroadcast(data, data, 1, ncclFloat, 1, comm, nullptr));
  show("root of nothing", ncclReduce(data, data, 0, ncclFloat, ncclSum, -1, comm, nullptr));
  show("peer", ncclSend(data, 1, ncclFloat, 1, comm, nullptr));
  show("has a message", *ncclGetLastError(nullptr) != '\0');
  show("end without start", ncclGroupEnd());

  MUST(ncclGroupStart());
  MUST(ncclGroupStart());
  show("in a group", ncclBroadcast(data, data, 1, ncclFloat, 1, comm, nullptr));
  show("inner end", ncclGroupEnd());
  show("outer end", ncclGroupEnd());
  show("afterwards", ncclAllReduce(data, data, 1, ncclFloat, ncclSum, comm, nullptr));

  float factor = 2;
  ncclRedOp_t scaled;
  MUST(ncclRedOpCreatePreMulSum(&scaled, &factor, ncclFloat, ncclScalarHostImmediate, comm));
  show("factor's type", ncclAllReduce(data, data, 1, ncclInt, scaled, comm, nullptr));
  show("destroy a built-in", ncclRedOpDestroy(ncclSum, comm));
  MUST(ncclRedOpDestroy(scaled, comm));
  show("destroy twice", ncclRedOpDestroy(scaled, comm));
  show("destroyed operator", ncclAllReduce(data, data, 1, ncclFloat, scaled, comm, nullptr));

  int number;
  ncclResult_t error;
  show("count", ncclCommCount(nullptr, &number), ncclCommCount(comm, nullptr));
  show("asynchronous error", ncclCommGetAsyncError(comm, &error), ncclCommGetAsyncError(comm, nullptr));
  show("is none", error);
  show("null", ncclCommFinalize(nullptr), ncclCommDestroy(nullptr), ncclCommAbort(nullptr));
  show("unknown registration", ncclCommDeregister(comm, &number));
  show("no registration", ncclCommDeregister(comm, nullptr));
}

int main() {
  float* data = uploaded<float>({1, 2});
  making();
  calling(new_communicator(), data);
  show("send without receive", ncclSend(data, 1, ncclFloat, 0, new_communicator(), nullptr));
  show("receive without send", ncclRecv(data, 1, ncclFloat, 0, new_communicator(), nullptr));
  for (int status = 0; status <= ncclInProgress; ++status)
    show("text", ncclGetErrorString(static_cast<ncclResult_t>(status)));
}
