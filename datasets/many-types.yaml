# A model problem for measuring memory: 24 distinct meshes, scattered as in a depleted core. It has no published answer.
version: 1
title: Scattered core of 24 mesh types
materials: c5g7-materials.yaml
universes:
  cell_a: {pin: {radii: [0.82], fills: [uo2, moderator]}}
  cell_b: {pin: {radii: [0.84], fills: [uo2, moderator]}}
  cell_c: {pin: {radii: [0.86], fills: [uo2, moderator]}}
  cell_d: {pin: {radii: [0.88], fills: [uo2, moderator]}}
  cell_e: {pin: {radii: [0.90], fills: [uo2, moderator]}}
  cell_f: {pin: {radii: [0.92], fills: [uo2, moderator]}}
  cell_g: {pin: {radii: [0.94], fills: [uo2, moderator]}}
  cell_h: {pin: {radii: [0.96], fills: [uo2, moderator]}}
  cell_i: {pin: {radii: [0.98], fills: [uo2, moderator]}}
  cell_j: {pin: {radii: [1.00], fills: [uo2, moderator]}}
  cell_k: {pin: {radii: [1.02], fills: [uo2, moderator]}}
  cell_l: {pin: {radii: [1.04], fills: [uo2, moderator]}}
  cell_m: {pin: {radii: [1.06], fills: [uo2, moderator]}}
  cell_n: {pin: {radii: [1.08], fills: [uo2, moderator]}}
  cell_o: {pin: {radii: [1.10], fills: [uo2, moderator]}}
  cell_p: {pin: {radii: [1.12], fills: [uo2, moderator]}}
  cell_q: {pin: {radii: [1.14], fills: [uo2, moderator]}}
  cell_r: {pin: {radii: [1.16], fills: [uo2, moderator]}}
  cell_s: {pin: {radii: [1.18], fills: [uo2, moderator]}}
  cell_t: {pin: {radii: [1.20], fills: [uo2, moderator]}}
  cell_u: {pin: {radii: [1.22], fills: [uo2, moderator]}}
  cell_v: {pin: {radii: [1.24], fills: [uo2, moderator]}}
  cell_w: {pin: {radii: [1.26], fills: [uo2, moderator]}}
  cell_x: {pin: {radii: [1.28], fills: [uo2, moderator]}}
core:
  shape: square
  pitch: 3
  legend:
    A: cell_a
    B: cell_b
    C: cell_c
    D: cell_d
    E: cell_e
    F: cell_f
    G: cell_g
    H: cell_h
    I: cell_i
    J: cell_j
    K: cell_k
    L: cell_l
    M: cell_m
    N: cell_n
    O: cell_o
    P: cell_p
    Q: cell_q
    R: cell_r
    S: cell_s
    T: cell_t
    U: cell_u
    V: cell_v
    W: cell_w
    X: cell_x
  layers:
    - height: 48
      meshes: 4
      map:
        - A B C D E F G H I J K L
        - H I J K L M N O P Q R S
        - O P Q R S T U V W X A B
        - V W X A B C D E F G H I
        - E F G H I J K L M N O P
        - L M N O P Q R S T U V W
        - S T U V W X A B C D E F
        - B C D E F G H I J K L M
        - I J K L M N O P Q R S T
        - P Q R S T U V W X A B C
        - W X A B C D E F G H I J
        - F G H I J K L M N O P Q
  boundary: {sides: reflective, bottom: reflective, top: vacuum}
expansion: {space: 3, angle: 2}
histories: 100000
