; RUN: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=newgvn -S < %s
;
; What: NewGVN never settles on a phi that is or-ed with a part of itself
; Kind: hang
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: newgvn
; Report: https://github.com/llvm/llvm-project/issues/60439
; Note: the report is of a NewGVN that does not settle on other phis; the cause may differ

; INPUT @f: %p=m0+64 %q=m1+8 %x=0x3e888da14e82f518 %y=0x1 m0=5844414b393e322a2f21241814130d0702e2e7edf3f4f8c4c1cfcad2ded9aba1a4b8bdb78d8a869e9b959074787f616b6e56535947404c383d33362e22251f15100c0903e1e6eaf2f7f9fcc0cccbd5dfdaaaafa5bbbcb08c8987829a969173797c60656f55525e46434d483c30372923261e1b110f0804e0e5ebeef6fafdc7cdc8d4d1dba9aea2babfb1b48884839d979272777d63646854515f5a424e493b3134282d271d1a160e0b0500e4e8eff1fbfec6c3c9d7d0dca8ada3a6beb2b58f85 m1=1b881db520b32fb836a530ae3ba84add41d247cb5ecd51c66cff6af461f27ceb77e4710194079b0c8211841a8f1cb621bd2ebb37a231ad3ad84bde40d546c85fc350c56df86bf760ee7de876e3700295099a0f831685198e24b722bc29ba34a33fac39d94cdf43d45ac95cc257c46ef965f663ef7ae975e2900396089d0e80178b188d25b023bf28a635a03eab38da4dd142d75bce5dc156fc6ffa64f162ec7be774e19104970b9c1281148a1f8c26b12dbe2ba732a13daa48db4ed045d658cf53c055fd68fb67f07eed78e673e09205990a9f138615891eb427b22cb92aa433af3ca949dc4fd344ca59cc52c754fe69f566f37fea79e572009306980d9e10871b881db520b32fb836a530ae3ba84add41d247cb5ecd51c66cff6af461f27ceb77e4710194079b0c8211841a8f1cb621
define i64 @f(ptr noalias dereferenceable(128) %p, ptr align 8 dereferenceable(296) %q, i64 %x, i64 %y) nounwind optsize {
entry:
  br label %block

block:
  %phi = phi i64 [ 1, %entry ], [ %or, %block ]
  %and = and i64 %phi, %x
  %or = or i64 %and, %phi
  %narrow = trunc i64 %x to i1
  br i1 %narrow, label %block, label %block.2

block.2:
  ret i64 0
}
