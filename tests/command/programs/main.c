void perform(const char* step);

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) perform(argv[i]);
  return 0;
}
