# Add to .gitlab-ci.yml. Hostwarp is a git submodule in third_party/hostwarp.
cuda-tests:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
    HOSTWARP_CACHE_DIR: $CI_PROJECT_DIR/.hostwarp/kernels
  cache:
    key: hostwarp-$CI_JOB_NAME_SLUG
    paths: [.hostwarp]
    when: always
  before_script:
    - third_party/hostwarp/scripts/install .hostwarp/prefix
    - export PATH="$PWD/.hostwarp/prefix/bin:$PATH"
    # Hostwarp runs cached code only if no other user can write it.
    - mkdir -p "$HOSTWARP_CACHE_DIR" && chmod -R go-rwx "$HOSTWARP_CACHE_DIR"
  script:
    - hostwarp-cc app.cu -o app && ./app
