/* twinbench's library, which is found at run time so that the package installs without it.
 * <twinbench/bindings.h> has the contracts, and <twinbench/plugin.h> the codes. */
#ifndef TWINBENCH_R_LIBRARY_H
#define TWINBENCH_R_LIBRARY_H

#define R_NO_REMAP
#include <Rinternals.h>
#include <stdint.h>

enum { UINT8 = 2, INT32 = 5, FLOAT64 = 10, BOOL8 = 15, COMPLEX64 = 16, COMPLEX128 = 17 };
enum { OUTPUTS = 4, RESULTS = 5 };
enum { UNCONVERGED = 1, STEP_ERROR = 3 };
enum { HIGHEST_RANK = 32 };

typedef struct {
  const char* name;
  const char* text;
  int32_t type;
  int32_t rank;
  const int64_t* shape;
  void* data;
  int32_t on_device;
} View;

typedef int32_t (*Step)(void*, int32_t, uint64_t);

typedef struct {
  const char* (*message)(void);
  const View* (*view)(void*, int32_t, int32_t);
  int32_t (*copy)(void*, int32_t, int32_t, void*);
  int32_t (*put_text)(void*, const char*, const char*);
  int32_t (*put_table)(void*, const char*, const char*);
  int32_t (*put_array)(void*, const char*, int32_t, int32_t, const int64_t*, const int64_t*,
                       const void*);
  void (*say)(void*, const char*);
  int32_t (*serve)(Step, const char*);
  int32_t (*open)(const char*, const char*, const char* const*, Step, void**);
  void (*close)(void*);
  void (*begin)(void*);
  int32_t (*keep)(void*);
  int32_t (*plan)(void*, double);
  int32_t (*call)(void*, void* const*, int32_t);
} Library;

extern Library library;

SEXP is_attached(void);
SEXP attach(SEXP path);

/* These raise R's errors. */
int32_t checked(int32_t status);
const char* one_string(SEXP text, const char* what);
void* exchange_of(SEXP pointer);

/* R's vector or array for a view, and its memory if twinbench can fill that as it is, or NULL. */
SEXP allocate_for(const View* view);
void* direct_target(SEXP array, const View* view);

/* A named list of a group. `filled` is NULL, or has arrays that some entries may be already. */
SEXP read_entries(void* exchange, int32_t group, SEXP filled);
int32_t count_entries(void* exchange, int32_t group);

SEXP read_group(SEXP exchange, SEXP group);
SEXP read_shapes(SEXP exchange, SEXP group);
SEXP put_all(SEXP exchange, SEXP values);

#endif
