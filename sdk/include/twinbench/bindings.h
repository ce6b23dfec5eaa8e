/* What a language needs to call twinbench's problems, and to write implementations of them. The
 * packages for Python, R and Julia are thin layers over these functions. They are in the library
 * whose path `twinbench --library` prints.
 *
 * Both directions go through an exchange, which shows named values and takes them. Calls on one
 * exchange must take turns. A function that returns a negative number has failed, and
 * twinbench_message says why.
 */
#ifndef TWINBENCH_BINDINGS_H
#define TWINBENCH_BINDINGS_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C. */
#include <twinbench/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TwinbenchExchange TwinbenchExchange;

enum { TWINBENCH_BAD_INPUT = -2, TWINBENCH_FAILED = -3 };

/* This thread's last error, or why its last call did not converge. */
TWINBENCH_EXPORT const char* twinbench_message(void);

/* Reading */

enum {
  TWINBENCH_FACTS,      /* the texts problem, implementation, device, script and help */
  TWINBENCH_PARAMETERS, /* a bool8, int64 or float64 of rank 0, a vector of float64, or text */
  TWINBENCH_SETTINGS,
  TWINBENCH_INPUTS,  /* in the step `setup` they have no data */
  TWINBENCH_OUTPUTS, /* their types and largest shapes, with no data */
  TWINBENCH_RESULTS  /* of the last twinbench_call */
};

/* Text, or else a dense array in row-major order. */
typedef struct TwinbenchView {
  const char* name;
  const char* text;
  int32_t type;
  int32_t rank;
  const int64_t* shape;
  void* data;
  int32_t on_device;
} TwinbenchView;

/* An entry of a group, or NULL past its end. It is the exchange's current view until the next. */
TWINBENCH_EXPORT const TwinbenchView* twinbench_view(TwinbenchExchange* exchange, int32_t group,
                                                     int32_t index);

/* Copies the current view to the host, as elements of `type`, in either order of axes. */
TWINBENCH_EXPORT int32_t twinbench_copy(TwinbenchExchange* exchange, int32_t type,
                                        int32_t by_columns, void* target);

/* The current view as a DLManagedTensor of DLPack, without a copy; NULL on failure. A result's
 * memory lasts until the tensor's deleter is called. */
TWINBENCH_EXPORT void* twinbench_export(TwinbenchExchange* exchange);

/* Calls the deleter of such a tensor. */
TWINBENCH_EXPORT void twinbench_release(void* tensor);

/* Writing. To a loaded problem these give a parameter, a setting or an input, and an array must
 * last until the call ends. In the step `give` they give an output, which must last until the next
 * `run`.
 */

TWINBENCH_EXPORT int32_t twinbench_put_number(TwinbenchExchange* exchange, const char* name,
                                              double number);

/* A value as a spec would have it. */
TWINBENCH_EXPORT int32_t twinbench_put_text(TwinbenchExchange* exchange, const char* name,
                                            const char* text);

/* The contents of a CSV file, for a parameter that is a file. */
TWINBENCH_EXPORT int32_t twinbench_put_table(TwinbenchExchange* exchange, const char* name,
                                             const char* text);

/* An array on the host. `strides` are in bytes, and NULL stands for row-major order. */
TWINBENCH_EXPORT int32_t twinbench_put_array(TwinbenchExchange* exchange, const char* name,
                                             int32_t type, int32_t rank, const int64_t* shape,
                                             const int64_t* strides, const void* data);

/* A DLManagedTensor, on the host or the GPU, which stays the caller's. */
TWINBENCH_EXPORT int32_t twinbench_put_tensor(TwinbenchExchange* exchange, const char* name,
                                              const void* tensor);

/* An implementation in the language */

enum {
  TWINBENCH_STEP_SETUP, /* may return TWINBENCH_DECLINED */
  TWINBENCH_STEP_TAKE,  /* the inputs have new values; this is not part of the compute time */
  TWINBENCH_STEP_RUN,   /* does the job, and keeps its outputs; may return TWINBENCH_UNCONVERGED */
  TWINBENCH_STEP_GIVE,  /* puts those outputs, of any type and in any order of axes */
  TWINBENCH_STEP_INSPECT, /* may look for work that is done outside `run`, and say what it found */
  TWINBENCH_STEP_TEARDOWN
};

/* Returns TWINBENCH_DONE, or another of a step's results after twinbench_say. */
typedef int32_t (*TwinbenchStep)(TwinbenchExchange* exchange, int32_t step, uint64_t seed);

TWINBENCH_EXPORT void twinbench_say(TwinbenchExchange* exchange, const char* message);

/* In `setup`: twinbench is to upload the inputs, and show them on the implementation's device. */
TWINBENCH_EXPORT void twinbench_want_device_inputs(TwinbenchExchange* exchange);

/* In a command that the program has started: does the worker's task with these steps, and ends the
 * process. `library` is recorded with each case. It returns only if it fails. */
TWINBENCH_EXPORT int32_t twinbench_serve(TwinbenchStep step, const char* library);

/* Calling a problem */

/* `implementation` may be empty, and `plugins` is a list of paths. `python_step` is NULL, or runs
 * the Python implementation in the file that the fact `script` names. */
TWINBENCH_EXPORT int32_t twinbench_open(const char* problem, const char* implementation,
                                        const char* const* plugins, TwinbenchStep python_step,
                                        TwinbenchExchange** exchange);

TWINBENCH_EXPORT void twinbench_close(TwinbenchExchange* exchange);

/* Starts a call, by forgetting what was put for the last one. */
TWINBENCH_EXPORT void twinbench_begin(TwinbenchExchange* exchange);

/* Makes what has been put hold for every later call, and sets the problem up. */
TWINBENCH_EXPORT int32_t twinbench_keep(TwinbenchExchange* exchange);

/* Validates what has been put, and gets ready. The number that it returns changes when the
 * group OUTPUTS does. */
TWINBENCH_EXPORT int32_t twinbench_plan(TwinbenchExchange* exchange, double seed);

enum { TWINBENCH_SHORTENED = 2 };

/* Makes the planned call. `targets` has room on the host for each of OUTPUTS. Where it or an entry
 * is NULL, the result stays in the exchange. With `on_device`, all stay on the implementation's
 * device. Returns the bit TWINBENCH_UNCONVERGED, and TWINBENCH_SHORTENED if RESULTS has other
 * shapes or fewer entries. */
TWINBENCH_EXPORT int32_t twinbench_call(TwinbenchExchange* exchange, void* const* targets,
                                        int32_t on_device);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
