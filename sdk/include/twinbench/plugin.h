/* The interface between twinbench and a plugin, as plain C.
 *
 * A plugin exports one function, twinbench_plugin_entry. These rules hold throughout:
 *
 *  - A struct starts with its size in bytes. Later releases only append fields, and a reader
 *    treats a field beyond the size as zero. Zero always means "absent" or "the usual".
 *  - A list is an array of pointers that ends with NULL. A NULL list is empty.
 *  - Strings are UTF-8 and end with a zero byte.
 *  - What the plugin declares must live until the process ends. What the host passes to a step
 *    lives until that step returns. What the plugin passes to a host function is copied at once.
 *    Neither side frees the other's memory.
 *  - The program calls every step from one thread. A binding's `load` may use several: the steps on
 *    one state take turns, but others may overlap. The host's functions may be called only during a
 *    step, from its thread. No exception may leave a step.
 */
#ifndef TWINBENCH_PLUGIN_H
#define TWINBENCH_PLUGIN_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Raised only by a change that an earlier host could not ignore. A host loads every version up to
 * its own. */
#define TWINBENCH_ABI_VERSION 1

#define TWINBENCH_EXPORT __attribute__((visibility("default")))

/* What a step returns. All but DONE come with a message; see TwinbenchHost.set_message. */
enum {
  TWINBENCH_DONE = 0,
  TWINBENCH_UNCONVERGED = 1, /* run: the outputs are valid, but short of the accuracy asked for */
  TWINBENCH_DECLINED = 2,    /* setup: this point or these settings are not supported */
  TWINBENCH_ERROR = 3
};

/* The kind of a parameter, a setting or a metric. */
enum {
  TWINBENCH_BOOL = 1,    /* in `integer`, as 0 or 1 */
  TWINBENCH_INTEGER = 2, /* in `integer` */
  TWINBENCH_REAL = 3,    /* in `real` */
  TWINBENCH_CHOICE = 4,  /* in `text`, spelt as declared */
  TWINBENCH_TEXT = 5,    /* in `text` */
  TWINBENCH_FILE = 6,    /* in `text`, as an absolute path */
  TWINBENCH_VECTOR = 7   /* in `numbers`; a single number stands for that number throughout */
};

/* The type of an array's elements. */
enum {
  TWINBENCH_INT8 = 1,
  TWINBENCH_UINT8 = 2,
  TWINBENCH_INT16 = 3,
  TWINBENCH_UINT16 = 4,
  TWINBENCH_INT32 = 5,
  TWINBENCH_UINT32 = 6,
  TWINBENCH_INT64 = 7,
  TWINBENCH_UINT64 = 8,
  TWINBENCH_FLOAT32 = 9,
  TWINBENCH_FLOAT64 = 10,
  TWINBENCH_FLOAT16 = 11,
  TWINBENCH_BFLOAT16 = 12,
  TWINBENCH_FLOAT8_E4M3 = 13, /* the form without infinities, which NVIDIA's GPUs use */
  TWINBENCH_FLOAT8_E5M2 = 14,
  TWINBENCH_BOOL8 = 15,     /* a byte, of which any value but 0 is true */
  TWINBENCH_COMPLEX64 = 16, /* two floats, the real part first */
  TWINBENCH_COMPLEX128 = 17
};

/* Bits of TwinbenchParameter.flags. */
enum {
  TWINBENCH_REQUIRED = 1, /* a spec must give it */
  TWINBENCH_BOUNDED = 2,  /* `minimum` and `maximum` apply */
  TWINBENCH_SIZE = 4,     /* a call's time grows at least in proportion to it */
  TWINBENCH_COMPILED = 8, /* a setting whose default is a TWINBENCH_CONSTANT */
  TWINBENCH_OPT_IN =
      16 /* off its default, it skips other plugins' implementations unless they know it */
};

/* A setting as a constant of a one-file plugin, which is built once for each value. It is a number,
 * true or false as 1 or 0, or a string literal. It is `fallback` where a case gives no value. */
#define TWINBENCH_CONSTANT(name, fallback) \
  TWINBENCH_DETAIL_EXPAND(TWINBENCH_SETTING_##name, fallback)
/* The host defines TWINBENCH_SETTING_name as "0, value", which moves the fallback to third place.
 */
#define TWINBENCH_DETAIL_EXPAND(...) TWINBENCH_DETAIL_SECOND(__VA_ARGS__, 0)
#define TWINBENCH_DETAIL_SECOND(first, second, ...) second

/* Bits of TwinbenchItem.flags. */
enum {
  TWINBENCH_OPTIONAL = 1,       /* an output that an implementation may omit */
  TWINBENCH_VARIABLE_LENGTH = 2 /* an output that may be shorter than its capacity */
};

/* Bits of TwinbenchProblem.flags. */
enum {
  TWINBENCH_RANDOM = 1 /* the outputs are random draws, so an implementation must use the seed */
};

/* Bits of TwinbenchImplementation.flags. */
enum {
  TWINBENCH_REPEATABLE = 1, /* the same point and settings always give the same bits */
  TWINBENCH_OTHER_WORK = 2, /* another algorithm, counted the same way: never a baseline */
  TWINBENCH_ANY_ALIGNMENT =
      4 /* on the CPU, its arrays need be aligned only as their elements are */
};

/* Bits of TwinbenchCall.unused: what a host that only calls a problem will not read. */
enum {
  TWINBENCH_ORACLE = 1,
  TWINBENCH_INPUT_VALUES = 2 /* the inputs must still be added, but need not be filled */
};

typedef struct TwinbenchValue {
  uint32_t size;
  int32_t kind;
  const char* name;
  int64_t integer;
  double real;
  const char* text;
  const double* numbers;
  int64_t count; /* of `numbers` */
} TwinbenchValue;

/* A dense array in row-major order, aligned to at least 64 bytes. Rank 0 is one element. */
typedef struct TwinbenchArray {
  uint32_t size;
  int32_t type;
  const char* name;
  const int64_t* shape;
  int32_t rank;
  void* data; /* NULL in setup. Only an implementation's outputs may be written. */
} TwinbenchArray;

/* Declares a problem's parameter or an implementation's setting. Names here and below are letters,
 * digits and underscores. An integer setting named "threads" defaults to every available core. */
typedef struct TwinbenchParameter {
  uint32_t size;
  int32_t kind;
  const char* name;
  const char* help;
  uint32_t flags;
  const TwinbenchValue* default_value; /* NULL: none, or one that `resolve` supplies */
  double minimum;                      /* inclusive; of each number in a vector */
  double maximum;
  const char* const* choices;
} TwinbenchParameter;

/* Declares an input, an output, a check or a metric that a point may have. */
typedef struct TwinbenchItem {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const char* help;
} TwinbenchItem;

struct TwinbenchHost;

/* What a step is given. Lists that mean nothing to a step are empty. */
typedef struct TwinbenchCall {
  uint32_t size;
  int32_t outcome; /* check: what `run` returned, DONE or UNCONVERGED */
  const struct TwinbenchHost* host;
  void* host_data;
  void* context; /* the `context` of the problem or implementation being called */
  uint64_t seed; /* 0 in resolve and setup */
  const TwinbenchValue* const* parameters; /* those that have a value */
  const TwinbenchValue* const* settings;
  const TwinbenchArray* const* inputs; /* on the implementation's device; in check, on the host */
  const TwinbenchArray* const* outputs;
  const TwinbenchArray* const* host_inputs;  /* upload */
  const TwinbenchArray* const* host_outputs; /* download */
  const TwinbenchArray* const* oracle;       /* check */
  void* stream;                              /* for "cuda": a cudaStream_t of the primary context */
  const char* const* changed; /* update: the names of the parameters that have changed */
  uint32_t unused;            /* prepare. Read it only where `size` covers it. */
} TwinbenchCall;

/* Each function names the steps that may call it. A misuse fails the step with a message,
 * whatever the step returns. */
typedef struct TwinbenchHost {
  uint32_t abi_version;
  uint32_t size;

  /* Returns the table of an optional feature, or NULL where this host lacks it. */
  const void* (*find_feature)(const char* name);

  /* Any step: says why it did not return DONE. From a check step that adds no check: says what
   * would make one apply. */
  void (*set_message)(const TwinbenchCall* call, const char* text);

  /* resolve: names the parameter that the message is about, so the host can point to its line. */
  void (*blame)(const TwinbenchCall* call, const char* parameter);

  /* resolve: gives a default that depends on other parameters; a value from the spec wins.
   * setup: records what a setting such as "auto" came to. */
  void (*set_value)(const TwinbenchCall* call, const TwinbenchValue* value);

  /* prepare: adds an array, and returns zeroed memory to fill before the step ends, or NULL. */
  void* (*add_input)(const TwinbenchCall* call, const char* name, int32_t type, int32_t rank,
                     const int64_t* shape);
  void* (*add_oracle)(const TwinbenchCall* call, const char* name, int32_t type, int32_t rank,
                      const int64_t* shape);

  /* prepare: states an output's type and its largest shape. */
  void (*add_output)(const TwinbenchCall* call, const char* name, int32_t type, int32_t rank,
                     const int64_t* shape);

  /* prepare: replaces the problem's rtol and atol for this point. */
  void (*set_tolerance)(const TwinbenchCall* call, double rtol, double atol);

  /* prepare or check: the work of one call, such as 1e6 "samples". */
  void (*set_work)(const TwinbenchCall* call, double count, const char* unit);

  /* run or download: this call filled only the first `length` along the first dimension of an
   * output of variable length. */
  void (*set_length)(const TwinbenchCall* call, const char* output, int64_t length);

  /* setup: this implementation does not give an optional output. */
  void (*omit_output)(const TwinbenchCall* call, const char* output);

  /* check: a check passes if value <= limit, so NaN fails. `detail` may be NULL. */
  void (*add_check)(const TwinbenchCall* call, const char* name, double value, double limit,
                    const char* detail);

  /* check: a metric of kind INTEGER, REAL or VECTOR. */
  void (*add_metric)(const TwinbenchCall* call, const TwinbenchValue* value);

  /* prepare or check: the least that any implementation must move through its device's memory and
   * compute in one call, to be set against the device's limits. A fused multiply-add is two
   * operations. Use it only where `size` covers it. */
  void (*set_cost)(const TwinbenchCall* call, double bytes, double float_operations,
                   double double_operations);
} TwinbenchHost;

typedef struct TwinbenchProblem {
  uint32_t size;
  int32_t revision; /* from 1; raise it when the same parameters come to mean something else */
  const char* name;
  const char* summary;
  void* context;
  const TwinbenchParameter* const* parameters;
  const TwinbenchItem* const* inputs;
  const TwinbenchItem* const* outputs;
  const TwinbenchItem* const* checks;
  const TwinbenchItem* const* metrics;

  /* Optional: an implementation whose outputs all others must match, element by element, to
   * |value - reference| <= atol + rtol * |reference|. If both are 0, floats of under 32 bits and
   * complex numbers get a tolerance that suits their type, and other types must be equal. */
  const char* reference;
  double rtol;
  double atol;

  /* Optional: validates the parameters together, files included, and supplies dependent
   * defaults. It is called for every point before anything runs; an error refuses the spec. */
  int32_t (*resolve)(const TwinbenchCall* call);

  /* For each point and seed: makes the inputs and the oracle, and states the outputs. */
  int32_t (*prepare)(const TwinbenchCall* call);

  /* Optional: derives checks, metrics and work from outputs, in a process that has run no
   * implementation. Outputs have the length that `run` gave them; omitted ones are absent. */
  int32_t (*check)(const TwinbenchCall* call);

  const void* (*find_feature)(const char* name); /* optional */

  uint32_t flags;

  /* Optional: refuses, with an error, `inputs` that a caller gives in place of those of `prepare`.
   * They have the right types and shapes. The `data` of one that is on the GPU is NULL. */
  int32_t (*admit)(const TwinbenchCall* call);
} TwinbenchProblem;

typedef struct TwinbenchImplementation {
  uint32_t size;
  uint32_t flags;
  const char* problem; /* of this plugin or of any other */
  const char* name;
  const char* device; /* "cpu" or "cuda"; a host skips a device that it does not know */
  const char* summary;
  void* context;
  const TwinbenchParameter* const* settings;

  /* Optional: an implementation whose bits this one gives, whatever the settings of either. It
   * may name itself. */
  const char* same_bits_as;

  /* Optional: why this build cannot run it. Its cases are skipped, and it needs no steps. */
  const char* unavailable;

  /* Optional: allocates scratch, builds tables, compiles. `*state` is passed to the other steps.
   * Unless it returns DONE, no other step follows. */
  int32_t (*setup)(const TwinbenchCall* call, void** state);

  /* Does the whole job from the start. The seed and the contents of the inputs may change between
   * calls. On "cuda" the inputs are ready in the order of `stream`, and the step need not wait:
   * the host times it until the device is idle. */
  int32_t (*run)(const TwinbenchCall* call, void* state);

  void (*teardown)(void* state); /* optional */

  /* Optional: replace the host's copies from host_inputs to inputs, and from outputs to
   * host_outputs. They count towards the total time and not the compute time. */
  int32_t (*upload)(const TwinbenchCall* call, void* state);
  int32_t (*download)(const TwinbenchCall* call, void* state);

  const void* (*find_feature)(const char* name); /* optional */

  /* Optional: a quicker `setup`, for new values of some parameters, with the same settings and
   * shapes. Unless it returns DONE, `teardown` and `setup` follow. */
  int32_t (*update)(const TwinbenchCall* call, void* state);

  const char* const* knows; /* the parameters with TWINBENCH_OPT_IN that it takes into account */
} TwinbenchImplementation;

typedef struct TwinbenchPlugin {
  uint32_t abi_version; /* TWINBENCH_ABI_VERSION */
  uint32_t size;
  const char* name;
  const char* version;
  const char* build; /* compilers and flags, recorded with every run */
  const TwinbenchProblem* const* problems;
  const TwinbenchImplementation* const* implementations;
  const void* (*find_feature)(const char* name); /* optional */
} TwinbenchPlugin;

/* Called once a process. `host` lives until the process ends. Returns NULL on failure. */
TWINBENCH_EXPORT const TwinbenchPlugin* twinbench_plugin_entry(const TwinbenchHost* host);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
