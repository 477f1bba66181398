// The log of errors. Its wording, and how many lines one failure gets, are left open.
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "api_check.h"

struct Heard {
  int count = 0;
  bool areWellFormed = true;
  std::string last;
};

void listen(void* data, cudaLogLevel level, char* message, size_t length) {
  Heard& heard = *static_cast<Heard*>(data);
  ++heard.count;
  heard.areWellFormed &= level == cudaLogLevelError && length == std::strlen(message);
  heard.last = message;
}

void cause_error() {
  void* pointer;
  cudaMalloc(&pointer, 1ull << 50);
}

std::string dumped(cudaLogIterator* position, size_t size = 25600) {
  std::vector<char> buffer(25600, 'x');
  MUST(cudaLogsDumpToMemory(position, buffer.data(), &size, 0));
  return size == 0 || buffer[size] == 0 ? std::string(buffer.data(), size) : "unterminated";
}

int main() {
  Heard heard;
  cudaLogsCallbackHandle handle;
  MUST(cudaFree(nullptr));
  show("register", cudaLogsRegisterCallback(listen, &heard, &handle));
  cudaLogIterator start, position, end;
  MUST(cudaLogsCurrent(&start, 0));
  MUST(cudaDeviceSynchronize());
  show("successes are not logged", heard.count == 0, dumped(&(position = start)).empty());

  cause_error();
  show("a failure is", heard.count > 0, heard.areWellFormed, heard.last.find("Returning 2") == 0);
  const std::string text = dumped(&position);
  show("its line ends the dump", text.substr(text.rfind("[CUDA][E] ") + 10) == heard.last + "\n");
  MUST(cudaLogsCurrent(&end, 0));
  show("the iterator advances", position == end, int(end - start) == heard.count);
  show("nothing more", dumped(&position).empty());
  show("without an iterator", dumped(nullptr).find(text) != std::string::npos);

  char path[] = "/tmp/error_log_XXXXXX";
  close(mkstemp(path));
  for (int i = 0; i < 2; ++i) MUST(cudaLogsDumpToFile(&(position = start), path, 0));
  std::string inFile;
  std::getline(std::ifstream(path), inFile, '\0');
  unlink(path);
  show("a file is replaced", inFile == text, position == end);

  show("unregister", cudaLogsUnregisterCallback(handle));
  const int before = heard.count;
  for (int i = 0; i < 150; ++i) cause_error();
  show("nothing is heard then", heard.count == before);
  const std::string full = dumped(&(position = start)), part = dumped(&(position = start), 1000);
  show("lines after an overflow", int(std::count(full.begin(), full.end(), '\n')), full[0] != '[');
  show("a short buffer gets the newest", part.size() < 1300, part[0] != '[',
       part.substr(part.size() - 200) == full.substr(full.size() - 200));

  char buffer[16];
  size_t size = sizeof buffer;
  const cudaError_t tooShort = cudaLogsDumpToMemory(&(position = start), buffer, &size, 0);
  show("no room for one line", tooShort, size, position == start);
  size = sizeof buffer;
  show("beyond the end", cudaLogsDumpToMemory(&(position = 99999), buffer, &size, 0));
  show("no buffer, no size", cudaLogsDumpToMemory(nullptr, nullptr, &size, 0),
       cudaLogsDumpToMemory(nullptr, buffer, nullptr, 0));
  show("no path, no folder", cudaLogsDumpToFile(nullptr, nullptr, 0),
       cudaLogsDumpToFile(nullptr, "/no/such/folder", 0));
  show("no iterator", cudaLogsCurrent(nullptr, 0));
  show("no callback, no handle", cudaLogsRegisterCallback(nullptr, nullptr, &handle),
       cudaLogsUnregisterCallback(nullptr));
}
