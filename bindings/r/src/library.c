/* Loading twinbench's library, and turning its failures into R's errors. */
#include "library.h"

#include <dlfcn.h>

Library library;

int32_t checked(int32_t status) {
  if (status < 0) {
    Rf_errorcall(R_NilValue, "%s", library.message());
  }
  return status;
}

const char* one_string(SEXP text, const char* what) {
  if (!Rf_isString(text) || XLENGTH(text) != 1 || STRING_ELT(text, 0) == NA_STRING) {
    Rf_errorcall(R_NilValue, "%s must be one string", what);
  }
  return Rf_translateCharUTF8(STRING_ELT(text, 0));
}

void* exchange_of(SEXP pointer) {
  if (R_ExternalPtrAddr(pointer) == NULL) {
    Rf_errorcall(R_NilValue, "this problem was loaded in another process; load it again");
  }
  return R_ExternalPtrAddr(pointer);
}

SEXP is_attached(void) {
  return Rf_ScalarLogical(library.call != NULL);
}

SEXP attach(SEXP path) {
  void* handle = dlopen(one_string(path, "the path of twinbench's library"), RTLD_NOW);
#define BIND(name) (*(void**)& library.name = dlsym(handle, "twinbench_" #name))
  if (!(handle && BIND(message) && BIND(view) && BIND(copy) && BIND(put_text) && BIND(put_table) &&
        BIND(put_array) && BIND(say) && BIND(serve) && BIND(open) && BIND(close) && BIND(begin) &&
        BIND(keep) && BIND(plan) && BIND(call))) {
    Rf_errorcall(R_NilValue, "cannot load twinbench's library: %s", dlerror());
  }
  return R_NilValue;
}
