/* R's values to twinbench's and back. x[i, j] is the same element in both, though R stores columns.
 */
#include <limits.h>

#include "library.h"

static void* data_of(SEXP array) {
  switch (TYPEOF(array)) {
    case REALSXP:
      return REAL(array);
    case CPLXSXP:
      return COMPLEX(array);
    case RAWSXP:
      return RAW(array);
    default:
      return INTEGER(array);
  }
}

/* 0 for what is not numbers. */
static int32_t type_of(SEXP array) {
  switch (TYPEOF(array)) {
    case REALSXP:
      return FLOAT64;
    case CPLXSXP:
      return COMPLEX128;
    case RAWSXP:
      return UINT8;
    default:
      return TYPEOF(array) == INTSXP || TYPEOF(array) == LGLSXP ? INT32 : 0;
  }
}

static R_xlen_t length_of(const View* view) {
  R_xlen_t length = 1;
  for (int axis = 0; axis < view->rank; ++axis) {
    length *= view->shape[axis];
  }
  return length;
}

SEXP allocate_for(const View* view) {
  SEXPTYPE kind = view->type <= INT32 ? INTSXP : REALSXP;
  if (view->type >= BOOL8) {
    kind = view->type == BOOL8 ? LGLSXP : CPLXSXP;
  }
  SEXP array = PROTECT(Rf_allocVector(kind, length_of(view)));
  if (view->rank > 1) {
    SEXP extents = PROTECT(Rf_allocVector(INTSXP, view->rank));
    for (int axis = 0; axis < view->rank; ++axis) {
      INTEGER(extents)[axis] = view->shape[axis] > INT_MAX ? NA_INTEGER : (int)view->shape[axis];
    }
    Rf_setAttrib(array, R_DimSymbol, extents);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return array;
}

void* direct_target(SEXP array, const View* view) {
  return view->rank <= 1 && view->type == type_of(array) ? data_of(array) : NULL;
}

int32_t count_entries(void* exchange, int32_t group) {
  int32_t count = 0;
  while (library.view(exchange, group, count) != NULL) {
    ++count;
  }
  return count;
}

static SEXP read_entry(void* exchange, const View* view, SEXP filled) {
  if (view->text != NULL) {
    return Rf_ScalarString(Rf_mkCharCE(view->text, CE_UTF8));
  }
  for (R_xlen_t index = 0; index < Rf_xlength(filled); ++index) {
    SEXP array = VECTOR_ELT(filled, index);
    if (array != R_NilValue && data_of(array) == view->data && XLENGTH(array) == length_of(view)) {
      return array;
    }
  }
  SEXP array = PROTECT(allocate_for(view));
  checked(library.copy(exchange, type_of(array), 1, data_of(array)));
  UNPROTECT(1);
  return array;
}

static SEXP read_shape(void* exchange, const View* view, SEXP filled) {
  (void)exchange;
  (void)filled;
  SEXP shape = Rf_allocVector(REALSXP, view->rank);
  for (int axis = 0; axis < view->rank; ++axis) {
    REAL(shape)[axis] = (double)view->shape[axis];
  }
  return shape;
}

static SEXP read_each(void* exchange, int32_t group, SEXP filled,
                      SEXP (*read)(void*, const View*, SEXP)) {
  const int32_t count = count_entries(exchange, group);
  SEXP entries = PROTECT(Rf_allocVector(VECSXP, count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
  for (int32_t index = 0; index < count; ++index) {
    const View* view = library.view(exchange, group, index);
    SET_STRING_ELT(names, index, Rf_mkChar(view->name));
    SET_VECTOR_ELT(entries, index, read(exchange, view, filled));
  }
  Rf_setAttrib(entries, R_NamesSymbol, names);
  UNPROTECT(2);
  return entries;
}

SEXP read_entries(void* exchange, int32_t group, SEXP filled) {
  return read_each(exchange, group, filled, read_entry);
}

SEXP read_group(SEXP exchange, SEXP group) {
  return read_entries(exchange_of(exchange), Rf_asInteger(group), R_NilValue);
}

SEXP read_shapes(SEXP exchange, SEXP group) {
  return read_each(exchange_of(exchange), Rf_asInteger(group), R_NilValue, read_shape);
}

static int32_t put_numbers(void* exchange, const char* name, SEXP value) {
  SEXP extents = Rf_getAttrib(value, R_DimSymbol);
  const int rank = Rf_isNull(extents) ? 1 : Rf_length(extents);
  if (type_of(value) == 0 || rank > HIGHEST_RANK) {
    Rf_errorcall(R_NilValue, "%s must be numbers, one string or a data frame", name);
  }
  if (TYPEOF(value) == LGLSXP && XLENGTH(value) == 1) {
    static const char truths[] = {0, 1};
    const int64_t shape[] = {1};
    return library.put_array(exchange, name, BOOL8, 1, shape, NULL,
                             &truths[LOGICAL(value)[0] != 0]);
  }
  const int64_t sizes[] = {[UINT8] = 1, [INT32] = 4, [FLOAT64] = 8, [COMPLEX128] = 16};
  int64_t shape[HIGHEST_RANK];
  int64_t strides[HIGHEST_RANK];
  for (int axis = 0; axis < rank; ++axis) {
    shape[axis] = Rf_isNull(extents) ? XLENGTH(value) : INTEGER(extents)[axis];
    strides[axis] = axis == 0 ? sizes[type_of(value)] : strides[axis - 1] * shape[axis - 1];
  }
  return library.put_array(exchange, name, type_of(value), rank, shape, strides, data_of(value));
}

SEXP put_all(SEXP exchange, SEXP values) {
  SEXP names = Rf_getAttrib(values, R_NamesSymbol);
  for (R_xlen_t index = 0; index < Rf_xlength(values); ++index) {
    SEXP value = VECTOR_ELT(values, index);
    const char* name = Rf_isNull(names) ? "" : Rf_translateCharUTF8(STRING_ELT(names, index));
    if (*name == 0) {
      Rf_errorcall(R_NilValue, "every value needs a name, as in seed = 1");
    }
    if (Rf_isString(value)) {
      checked((Rf_inherits(value, "twinbench_table") ? library.put_table : library.put_text)(
          exchange_of(exchange), name, one_string(value, name)));
    } else if (!Rf_isNull(value)) {
      checked(put_numbers(exchange_of(exchange), name, value));
    }
  }
  return R_NilValue;
}
