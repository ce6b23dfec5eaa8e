/* A whole plugin in plain C: a problem, its check, and one implementation. */
#include <stddef.h>
#include <twinbench/plugin.h>

/* The problem has one parameter, one input and one output, so each is first in its list. */

static int32_t prepare(const TwinbenchCall* call) {
  const int64_t length = call->parameters[0]->integer;
  int64_t* terms = call->host->add_input(call, "terms", TWINBENCH_INT64, 1, &length);
  if (terms == NULL) {
    return TWINBENCH_ERROR;
  }
  for (int64_t i = 0; i < length; ++i) {
    terms[i] = 2 * i + 1;
  }
  call->host->add_output(call, "sums", TWINBENCH_INT64, 1, &length);
  call->host->set_work(call, (double)length, "terms");
  return TWINBENCH_DONE;
}

/* The first n odd numbers add up to n squared, which owes nothing to any implementation. */
static int32_t check(const TwinbenchCall* call) {
  const int64_t* sums = call->outputs[0]->data;
  int64_t mistakes = 0;
  for (int64_t i = 0; i < call->outputs[0]->shape[0]; ++i) {
    mistakes += sums[i] != (i + 1) * (i + 1);
  }
  call->host->add_check(call, "mistakes", (double)mistakes, 0, NULL);
  return TWINBENCH_DONE;
}

static int32_t run(const TwinbenchCall* call, void* state) {
  (void)state;
  const int64_t length = call->inputs[0]->shape[0];
  const int64_t* terms = call->inputs[0]->data;
  int64_t* sums = call->outputs[0]->data;
  int64_t sum = 0;
  for (int64_t i = 0; i < length; ++i) {
    sum += terms[i];
    sums[i] = sum;
  }
  return TWINBENCH_DONE;
}

static const TwinbenchValue million = {
    .size = sizeof million, .kind = TWINBENCH_INTEGER, .integer = 1000000};

static const TwinbenchParameter length_parameter = {
    .size = sizeof length_parameter,
    .kind = TWINBENCH_INTEGER,
    .name = "length",
    .help = "the number of terms",
    .flags = TWINBENCH_BOUNDED | TWINBENCH_SIZE,
    .default_value = &million,
    .minimum = 1,
    .maximum = 1e9,
};

static const TwinbenchItem input = {.size = sizeof input, .name = "terms", .help = "odd numbers"};
static const TwinbenchItem output = {.size = sizeof output, .name = "sums", .help = "their sums"};
static const TwinbenchItem test = {.size = sizeof test, .name = "mistakes", .help = "wrong sums"};

static const TwinbenchProblem problem = {
    .size = sizeof problem,
    .revision = 1,
    .name = "prefix_sum",
    .summary = "Running sums of an array",
    .parameters = (const TwinbenchParameter* const[]){&length_parameter, NULL},
    .inputs = (const TwinbenchItem* const[]){&input, NULL},
    .outputs = (const TwinbenchItem* const[]){&output, NULL},
    .checks = (const TwinbenchItem* const[]){&test, NULL},
    .prepare = prepare,
    .check = check,
};

static const TwinbenchImplementation loop = {
    .size = sizeof loop,
    .flags = TWINBENCH_REPEATABLE,
    .problem = "prefix_sum",
    .name = "loop",
    .device = "cpu",
    .summary = "one pass on one thread",
    .run = run,
};

static const TwinbenchPlugin plugin = {
    .abi_version = TWINBENCH_ABI_VERSION,
    .size = sizeof plugin,
    .name = "prefix_sum",
    .version = "1.0",
    .build = "C: " __VERSION__,
    .problems = (const TwinbenchProblem* const[]){&problem, NULL},
    .implementations = (const TwinbenchImplementation* const[]){&loop, NULL},
};

const TwinbenchPlugin* twinbench_plugin_entry(const TwinbenchHost* host) {
  (void)host;
  return &plugin;
}
