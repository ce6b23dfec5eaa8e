/* The two directions: calling a problem, and serving an implementation. */
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "library.h"

static SEXP step_function;

static void close_problem(SEXP pointer) {
  library.close(R_ExternalPtrAddr(pointer));
  R_ClearExternalPtr(pointer);
}

static SEXP open_problem(SEXP problem, SEXP implementation, SEXP plugins) {
  const int count = Rf_length(plugins);
  const char** paths = (const char**)R_alloc(count + 1, sizeof *paths);
  for (int index = 0; index < count; ++index) {
    paths[index] = Rf_translateChar(STRING_ELT(plugins, index));
  }
  paths[count] = NULL;
  void* exchange = NULL;
  checked(library.open(one_string(problem, "the problem"),
                       one_string(implementation, "the implementation"), paths, NULL, &exchange));
  SEXP pointer = PROTECT(R_MakeExternalPtr(exchange, R_NilValue, R_NilValue));
  R_RegisterCFinalizerEx(pointer, close_problem, TRUE);
  UNPROTECT(1);
  return pointer;
}

static SEXP keep(SEXP pointer, SEXP values) {
  put_all(pointer, values);
  checked(library.keep(exchange_of(pointer)));
  return R_NilValue;
}

static SEXP call_problem(SEXP pointer, SEXP seed, SEXP values) {
  void* exchange = exchange_of(pointer);
  library.begin(exchange);
  put_all(pointer, values);
  checked(
      library.plan(exchange, Rf_isNumeric(seed) && XLENGTH(seed) == 1 ? Rf_asReal(seed) : R_NaN));
  const int32_t count = count_entries(exchange, OUTPUTS);
  SEXP filled = PROTECT(Rf_allocVector(VECSXP, count));
  void** targets = (void**)R_alloc(count + 1, sizeof *targets);
  for (int32_t index = 0; index < count; ++index) {
    const View* view = library.view(exchange, OUTPUTS, index);
    const int is_direct = view->rank <= 1 && (view->type == INT32 || view->type == FLOAT64);
    SET_VECTOR_ELT(filled, index, is_direct ? allocate_for(view) : R_NilValue);
    targets[index] = is_direct ? direct_target(VECTOR_ELT(filled, index), view) : NULL;
  }
  const int32_t status = checked(library.call(exchange, targets, 0));
  SEXP results = PROTECT(read_entries(exchange, RESULTS, filled));
  if (status & UNCONVERGED) {
    Rf_warningcall(R_NilValue, "%s", library.message());
  }
  UNPROTECT(2);
  return results;
}

/* R's errors must not jump through the library. */
static int32_t take_step(void* exchange, int32_t step, uint64_t seed) {
  SEXP pointer = PROTECT(R_MakeExternalPtr(exchange, R_NilValue, R_NilValue));
  SEXP number = PROTECT(Rf_ScalarInteger(step));
  SEXP real_seed = PROTECT(Rf_ScalarReal((double)seed));
  SEXP call = PROTECT(Rf_lang4(step_function, pointer, number, real_seed));
  int failed = 0;
  SEXP outcome = R_tryEval(call, R_GlobalEnv, &failed);
  int32_t status = 0;
  if (failed) {
    library.say(exchange, "R was interrupted");
    status = STEP_ERROR;
  } else if (!Rf_isNull(outcome)) {
    PROTECT(outcome);
    library.say(exchange, CHAR(Rf_asChar(VECTOR_ELT(outcome, 1))));
    status = Rf_asInteger(VECTOR_ELT(outcome, 0));
    UNPROTECT(1);
  }
  UNPROTECT(4);
  return status;
}

static SEXP serve(SEXP function, SEXP description) {
  step_function = function;
  checked(library.serve(take_step, one_string(description, "library")));
  return R_NilValue;
}

#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))(name), arguments}

attribute_visible void R_init_twinbench(DllInfo* package) {
  static const R_CallMethodDef routines[] = {ROUTINE(is_attached, 0),  ROUTINE(attach, 1),
                                             ROUTINE(open_problem, 3), ROUTINE(keep, 2),
                                             ROUTINE(call_problem, 3), ROUTINE(serve, 2),
                                             ROUTINE(read_group, 2),   ROUTINE(read_shapes, 2),
                                             ROUTINE(put_all, 2),      {NULL, NULL, 0}};
  R_registerRoutines(package, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(package, FALSE);
}
