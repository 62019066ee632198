; RUN: llc -mtriple=armv7-linux-gnueabihf -O2 < %s
;
; What: the ARM load/store optimizer moves a base register that a later vldmia still needs
; Report: https://github.com/llvm/llvm-project/issues/223630
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4
; Good: 24.0.0
; Origin: collected
; Pass: arm-ldst-opt
; Shape: float load

; INPUT @f: %p=m0+64 %q=m1+64 %x=0xac5b104300000000 %y=0x8f6faebff02c2070 m0=13..52,0000000000002ac000000000000018c00000000000002840,90..ff m1=62..a1,dcac4b646e2633404ff57fbcc82b31400000000000002e4000000000000028c095ac4f68d27f134080ae074ae3d4fcbfa740051c138632405e3e30906a3f2f4051259ca143161a40,0f..86
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %d = getelementptr i8, ptr %p, i32 0
  %xi = trunc i64 %x to i32
  %o = getelementptr i8, ptr %p, i32 %xi
  %t1 = getelementptr inbounds i8, ptr %p, i32 8
  %t2 = load double, ptr %t1, align 8
  %t3 = getelementptr inbounds i8, ptr %q, i32 8
  %t4 = load double, ptr %t3, align 8
  %t5 = fmul double %t2, %t4
  %t6 = getelementptr inbounds i8, ptr %p, i32 0
  %t7 = load double, ptr %t6, align 8
  %t8 = getelementptr inbounds i8, ptr %q, i32 16
  %t9 = load double, ptr %t8, align 8
  %t10 = fmul double %t7, %t9
  %t11 = fsub double %t5, %t10
  %t12 = getelementptr inbounds i8, ptr %q, i32 0
  %t13 = load double, ptr %t12, align 8
  %t14 = fmul double %t7, %t13
  %t15 = fsub double %t11, %t14
  %t16 = fmul double %t7, %t4
  %t17 = fmul double %t2, %t4
  %t18 = fsub double %t16, %t17
  %t19 = fmul double %t2, %t13
  %t20 = getelementptr inbounds i8, ptr %p, i32 16
  %t21 = load double, ptr %t20, align 8
  %t22 = fmul double %t21, %t4
  %t23 = fadd double %t19, %t22
  %t24 = getelementptr inbounds i8, ptr %o, i32 0
  store double %t15, ptr %t24, align 8
  %t25 = getelementptr inbounds i8, ptr %o, i32 8
  store double %t18, ptr %t25, align 8
  %t26 = getelementptr inbounds i8, ptr %o, i32 16
  store double %t23, ptr %t26, align 8
  %t27 = getelementptr inbounds i8, ptr %p, i32 8
  %t28 = load double, ptr %t27, align 8
  %t29 = getelementptr inbounds i8, ptr %q, i32 32
  %t30 = load double, ptr %t29, align 8
  %t31 = fmul double %t28, %t30
  %t32 = getelementptr inbounds i8, ptr %p, i32 0
  %t33 = load double, ptr %t32, align 8
  %t34 = getelementptr inbounds i8, ptr %q, i32 40
  %t35 = load double, ptr %t34, align 8
  %t36 = fmul double %t33, %t35
  %t37 = fsub double %t31, %t36
  %t38 = getelementptr inbounds i8, ptr %q, i32 24
  %t39 = load double, ptr %t38, align 8
  %t40 = fmul double %t33, %t39
  %t41 = fsub double %t37, %t40
  %t42 = fmul double %t33, %t30
  %t43 = fmul double %t28, %t30
  %t44 = fsub double %t42, %t43
  %t45 = fmul double %t28, %t39
  %t46 = getelementptr inbounds i8, ptr %p, i32 16
  %t47 = load double, ptr %t46, align 8
  %t48 = fmul double %t47, %t30
  %t49 = fadd double %t45, %t48
  %t50 = getelementptr inbounds i8, ptr %o, i32 24
  store double %t41, ptr %t50, align 8
  %t51 = getelementptr inbounds i8, ptr %o, i32 32
  store double %t44, ptr %t51, align 8
  %t52 = getelementptr inbounds i8, ptr %o, i32 40
  store double %t49, ptr %t52, align 8
  %t53 = getelementptr inbounds i8, ptr %p, i32 32
  %t54 = load double, ptr %t53, align 8
  %t55 = getelementptr inbounds i8, ptr %q, i32 56
  %t56 = load double, ptr %t55, align 8
  %t57 = fmul double %t54, %t56
  %t58 = getelementptr inbounds i8, ptr %p, i32 24
  %t59 = load double, ptr %t58, align 8
  %t60 = getelementptr inbounds i8, ptr %q, i32 64
  %t61 = load double, ptr %t60, align 8
  %t62 = fmul double %t59, %t61
  %t63 = fsub double %t57, %t62
  %t64 = getelementptr inbounds i8, ptr %q, i32 48
  %t65 = load double, ptr %t64, align 8
  %t66 = fmul double %t59, %t65
  %t67 = fsub double %t63, %t66
  %t68 = fmul double %t59, %t56
  %t69 = fmul double %t54, %t56
  %t70 = fsub double %t68, %t69
  %t71 = fmul double %t54, %t65
  %t72 = getelementptr inbounds i8, ptr %p, i32 40
  %t73 = load double, ptr %t72, align 8
  %t74 = fmul double %t73, %t56
  %t75 = fadd double %t71, %t74
  %t76 = getelementptr inbounds i8, ptr %o, i32 48
  store double %t67, ptr %t76, align 8
  %t77 = getelementptr inbounds i8, ptr %o, i32 56
  store double %t70, ptr %t77, align 8
  %t78 = getelementptr inbounds i8, ptr %o, i32 64
  store double %t75, ptr %t78, align 8
  ret i64 0
}
