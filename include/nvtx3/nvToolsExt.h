/* NVTX's marks, ranges and names, as they behave when no profiler listens: they do nothing. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#define NVTX_API
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING ((int)-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;
typedef struct nvtxResourceHandle* nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN = 0,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = 0x10001,
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t {
    const void* pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

#pragma GCC system_header /* No parameter is used. */

/* clang-format off */
#define HOSTWARP_NVTX static __inline__
/* A function has a form for each kind of text. */
#define HOSTWARP_NVTX_TEXT(Result, name, body, ...)              \
  HOSTWARP_NVTX Result name##A(__VA_ARGS__ const char* text) body \
  HOSTWARP_NVTX Result name##W(__VA_ARGS__ const wchar_t* text) body

HOSTWARP_NVTX int nvtxInitialize(const void* reserved) { return NVTX_SUCCESS; }

HOSTWARP_NVTX_TEXT(void, nvtxMark, {}, )
HOSTWARP_NVTX void nvtxMarkEx(const nvtxEventAttributes_t* event) {}
HOSTWARP_NVTX void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {}

HOSTWARP_NVTX_TEXT(nvtxRangeId_t, nvtxRangeStart, { return 0; }, )
HOSTWARP_NVTX nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) { return 0; }
HOSTWARP_NVTX nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { return 0; }
HOSTWARP_NVTX void nvtxRangeEnd(nvtxRangeId_t range) {}
HOSTWARP_NVTX void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}

HOSTWARP_NVTX_TEXT(int, nvtxRangePush, { return NVTX_NO_PUSH_POP_TRACKING; }, )
HOSTWARP_NVTX int nvtxRangePushEx(const nvtxEventAttributes_t* event) { return NVTX_NO_PUSH_POP_TRACKING; }
HOSTWARP_NVTX int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { return NVTX_NO_PUSH_POP_TRACKING; }
HOSTWARP_NVTX int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
HOSTWARP_NVTX int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return NVTX_NO_PUSH_POP_TRACKING; }

HOSTWARP_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, { return 0; }, )
HOSTWARP_NVTX void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
HOSTWARP_NVTX_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, { return 0; }, nvtxDomainHandle_t domain, )
HOSTWARP_NVTX nvtxResourceHandle_t nvtxDomainResourceCreate(nvtxDomainHandle_t domain, nvtxResourceAttributes_t* attributes) { return 0; }
HOSTWARP_NVTX void nvtxDomainResourceDestroy(nvtxResourceHandle_t resource) {}

HOSTWARP_NVTX_TEXT(void, nvtxNameCategory, {}, uint32_t category, )
HOSTWARP_NVTX_TEXT(void, nvtxDomainNameCategory, {}, nvtxDomainHandle_t domain, uint32_t category, )
HOSTWARP_NVTX_TEXT(void, nvtxNameOsThread, {}, uint32_t thread, )
/* clang-format on */

#ifdef UNICODE
#define HOSTWARP_NVTX_FORM(name) name##W
#else
#define HOSTWARP_NVTX_FORM(name) name##A
#endif
#define nvtxMark HOSTWARP_NVTX_FORM(nvtxMark)
#define nvtxRangeStart HOSTWARP_NVTX_FORM(nvtxRangeStart)
#define nvtxRangePush HOSTWARP_NVTX_FORM(nvtxRangePush)
#define nvtxNameCategory HOSTWARP_NVTX_FORM(nvtxNameCategory)
#define nvtxNameOsThread HOSTWARP_NVTX_FORM(nvtxNameOsThread)
#define nvtxDomainCreate HOSTWARP_NVTX_FORM(nvtxDomainCreate)
#define nvtxDomainRegisterString HOSTWARP_NVTX_FORM(nvtxDomainRegisterString)
#define nvtxDomainNameCategory HOSTWARP_NVTX_FORM(nvtxDomainNameCategory)

#endif
