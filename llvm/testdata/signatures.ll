; Functions that are hard to call, or whose symbols are hard to reach.

@counter = internal global i32 7
@flag = private global i8 1
@neighbour = internal global i8 2
@zeros = global [3 x i16] zeroinitializer
@outside = external global i64
@table = external constant [4 x i8]
@other.name = alias i32, ptr @counter

define internal fastcc i32 @bump(i32 %by) {
  %old = load i32, ptr @counter
  %new = add i32 %old, %by
  store i32 %new, ptr @other.name
  ret i32 %old
}

define private i32 @"calls twice"(i32 %by) sspreq {
  %first = call fastcc i32 @bump(i32 %by)
  %second = call fastcc i32 @bump(i32 %first)
  ret i32 %second
}

define i8 @_start(i64 %x) {
  %old = load i64, ptr @outside
  %new = xor i64 %old, %x
  store i64 %new, ptr @outside
  store i16 5, ptr @zeros
  %byte = load i8, ptr @table
  ret i8 %byte
}

define i8 @narrow_atomic_among_globals(i8 %x) {
  %old = atomicrmw add ptr @flag, i8 %x seq_cst
  %next = load volatile i8, ptr @neighbour
  %sum = add i8 %old, %next
  ret i8 %sum
}

define void @memcpy(ptr %to, ptr %from, i8 %count) {
  %size = zext i8 %count to i32
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %size, i1 false)
  ret void
}

define signext i8 @extended(i8 signext %a, i16 zeroext %b, i1 zeroext %c) {
  %low = trunc i16 %b to i8
  %pick = select i1 %c, i8 %a, i8 %low
  ret i8 %pick
}

define { i24, <3 x i16>, [2 x double] } @aggregate(i24 %a, <3 x i16> %b, [2 x double] %c) {
  %1 = insertvalue { i24, <3 x i16>, [2 x double] } poison, i24 %a, 0
  %2 = insertvalue { i24, <3 x i16>, [2 x double] } %1, <3 x i16> %b, 1
  %3 = insertvalue { i24, <3 x i16>, [2 x double] } %2, [2 x double] %c, 2
  ret { i24, <3 x i16>, [2 x double] } %3
}

define i192 @wide(ptr %p, i192 %v) {
  %old = load i192, ptr %p
  store i192 %v, ptr %p
  ret i192 %old
}

define <2 x ptr> @pointers(ptr %p, <4 x i1> %m, <4 x half> %h) {
  %kept = select <4 x i1> %m, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> zeroinitializer
  store <4 x i8> %kept, ptr %p
  %both = getelementptr i8, ptr %p, <2 x i32> <i32 0, i32 1>
  ret <2 x ptr> %both
}

define void @by_value(ptr sret({ i32, i64 }) %out, ptr byval({ i32, i64 }) align 8 %in) {
  %first = load i32, ptr %in
  store i32 0, ptr %in
  store i32 %first, ptr %out
  ret void
}
