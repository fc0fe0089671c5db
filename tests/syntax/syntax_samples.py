"""A source file for each language, and its outline: `kind name first-last owner`, indented by nesting."""

SAMPLES = {}
OUTLINES = {}

SAMPLES["python"] = '''\
import os

LIMIT = 3

# An oven.
@register
class Oven:
    """Bakes."""
    door: str = "shut"

    @property
    async def heat(self):
        local = 1
        def inner(): pass

type Tray[T] = list[T]
'''
OUTLINES["python"] = """\
constant LIMIT 3-3
class Oven 5-14
  field door 9-9 class:Oven
  method heat 11-14 class:Oven
    function inner 14-14
type Tray 16-16
"""

SAMPLES["javascript"] = """\
const fs = require("fs");
/** Bakes. */
export const bake = async (tray) => {
  const local = 1;
};
exports.cool = function () {};
Oven.prototype.heat = function () {};
const api = {
  get() {},
  put: () => <b>put</b>,
};
class Door {
  open = () => {};
  #shut = true;
}
export default function () {}
it("bakes", () => { const tray = 1; });
"""
OUTLINES["javascript"] = """\
function bake 2-5
function cool 6-6
method heat 7-7 class:Oven
variable api 8-11
  method get 9-9 object:api
  method put 10-10 object:api
class Door 12-15
  method open 13-13 class:Door
  field #shut 14-14 class:Door
function default 16-16
"""

SAMPLES["typescript"] = """\
export function bake(a: string): void;
export function bake(a: number): void;
export function bake(a: unknown) {}
declare function cool(): void;
interface Tray {
  size: number;
  load(): void;
}
enum Heat { Low, High = 2 }
namespace Kitchen {
  export type Id = string;
}
@Component({})
export abstract class Oven {
  @Input()
  heat(): void {}
}
"""
OUTLINES["typescript"] = """\
function bake 1-3
function cool 4-4
interface Tray 5-8
  field size 6-6 interface:Tray
  method load 7-7 interface:Tray
enum Heat 9-9
  constant Low 9-9 enum:Heat
  constant High 9-9 enum:Heat
namespace Kitchen 10-12
  type Id 11-11 namespace:Kitchen
class Oven 13-17
  method heat 15-16 class:Oven
"""

SAMPLES["tsx"] = """\
export const Oven = <T,>(props: Props<T>) => <div>{props.heat}</div>;
"""
OUTLINES["tsx"] = """\
function Oven 1-1
"""

SAMPLES["vue"] = """\
<template>
  <p>é function no() {}</p>
</template>
<!-- <script>function hidden() {}</script> -->
<script>
export function first() {}
</script>
<script setup lang="ts" generic="T extends Array<string>">
const second = (a: T) => {};
</script>
"""
OUTLINES["vue"] = """\
function first 6-6
function second 9-9
"""

SAMPLES["svelte"] = """\
<script>let count = 0</script>
<button>{count}</button>
<script module>function reset() {}</script>
"""
OUTLINES["svelte"] = """\
variable count 1-1
function reset 3-3
"""

SAMPLES["astro"] = """\
---
function first() {}
---
<p>function no() {}</p>
<script>function second() {}</script>
"""
OUTLINES["astro"] = """\
function first 2-2
function second 5-5
"""

SAMPLES["php"] = """\
<?php
namespace Kitchen;
define('LIMIT', 3);
/** An oven. */
#[Hot]
class Oven {
    const MAX = 250;
    private $door;
    public function heat() { $local = 1; }
}
trait Warm {}
function bake() {}
"""
OUTLINES["php"] = """\
constant LIMIT 3-3
class Oven 4-10
  constant MAX 7-7 class:Oven
  property door 8-8 class:Oven
  method heat 9-9 class:Oven
trait Warm 11-11
function bake 12-12
"""

SAMPLES["go"] = """\
package kitchen

const Low, High = 1, 2

// Oven bakes.
type Oven[T any] struct {
	door bool
}

func (o *Oven[T]) Heat() { var local int }
func (t Tray) Load() {}

type Baker interface {
	Bake()
}
"""
OUTLINES["go"] = """\
constant Low 3-3
constant High 3-3
struct Oven 5-8
  field door 7-7 struct:Oven
method Heat 10-10 struct:Oven
method Load 11-11 type:Tray
interface Baker 13-15
  method Bake 14-14 interface:Baker
"""

SAMPLES["rust"] = """\
/// An oven.
#[derive(Debug)]
pub struct Oven<T> { door: T }

impl<T> fmt::Display for Oven<T> {
    fn fmt(&self) { let local = 1; }
}
cfg_net! {
    pub fn connect() {}
}
trait Bake { fn bake(&self); }
macro_rules! heat { () => {} }
const MAX: u8 = 250;
"""
OUTLINES["rust"] = """\
struct Oven 1-3
  field door 3-3 struct:Oven
impl Oven 5-7
  method fmt 6-6 struct:Oven
function connect 9-9
trait Bake 11-11
  method bake 11-11 trait:Bake
macro heat 12-12
constant MAX 13-13
"""

SAMPLES["java"] = """\
/** An oven. */
@Hot
public class Oven {
    static final int MAX = 250;
    private int low, high;
    Oven() {}
    @Override
    void heat() { int local; }
    enum Door { OPEN }
}
"""
OUTLINES["java"] = """\
class Oven 1-10
  constant MAX 4-4 class:Oven
  field low 5-5 class:Oven
  field high 5-5 class:Oven
  method Oven 6-6 class:Oven
  method heat 7-8 class:Oven
  enum Door 9-9 class:Oven
    constant OPEN 9-9 enum:Door
"""

SAMPLES["c"] = """\
#define MAX 250
typedef struct {
    int door;
} oven;
typedef struct tray { int size; } tray;
int (*hook)(void);
char *name(oven *o);
#ifdef WIDE
int heat(long degrees) {
#else
int heat(int degrees) {
#endif
    int local;
}
/* Cools. */
static char *
cool(void) {}
"""
OUTLINES["c"] = """\
macro MAX 1-1
struct oven 2-4
  field door 3-3 struct:oven
struct tray 5-5
  field size 5-5 struct:tray
variable hook 6-6
prototype name 7-7
function heat 9-14
function cool 15-17
"""

SAMPLES["cpp"] = """\
namespace kitchen {
BAKE_NAMESPACE_BEGIN
#ifdef BAKE
class BAKE_PUBLIC Oven : public Base {
 public:
  void heat() BAKE_LOCKED(mutex);
  ~Oven() {}
  int &door() { return door_; }
  int door_;
};
#endif
void Oven::heat() { Lock guard(mutex); }
// Bakes.
template <typename T>
BAKE_INLINE T bake(T tray) {}
bool Tray<int>::operator==(Tray other) {}
BAKE_NAMESPACE_END
}
"""
OUTLINES["cpp"] = """\
namespace kitchen 1-18
  class Oven 4-10 namespace:kitchen
    prototype heat 6-6 class:Oven
    method ~Oven 7-7 class:Oven
    method door 8-8 class:Oven
    field door_ 9-9 class:Oven
  method heat 12-12 class:Oven
  function bake 13-15 namespace:kitchen
  method operator== 16-16 class:Tray
"""

SAMPLES["csharp"] = """\
namespace Kitchen;
/// <summary>An oven.</summary>
[Hot]
public class Oven {
    const int Max = 250;
    public int Door { get; set; }
#if HEAT
    public void Heat() { int local; }
#endif
    public int Cool() => 1;
}
"""
OUTLINES["csharp"] = """\
class Oven 3-11
  constant Max 5-5 class:Oven
  property Door 6-6 class:Oven
  method Heat 8-8 class:Oven
  method Cool 10-10 class:Oven
"""

SAMPLES["ruby"] = """\
module Kitchen
  # An oven.
  class Tools::Oven < Base
    MAX = 250
    attr_reader :door
    def self.build; end
    # Heats.
    def hot?
      local = 1
    end
  end
end
def bake; end
"""
OUTLINES["ruby"] = """\
module Kitchen 1-12
  class Oven 2-11 module:Tools
    constant MAX 4-4 class:Oven
    property door 5-5 class:Oven
    method build 6-6 class:Oven
    method hot? 7-10 class:Oven
function bake 13-13
"""

SAMPLES["kotlin"] = """\
const val MAX = 250
/** An oven. */
class Oven(val door: Int) {
    fun heat() { val local = 1 }
    companion object {
        fun build() = Oven(1)
    }
}
object Kitchen {
    val size = 1
}
interface Baker {
    fun bake()
}
fun Oven.cool() {}
"""
OUTLINES["kotlin"] = """\
constant MAX 1-1
class Oven 2-8
  property door 3-3 class:Oven
  method heat 4-4 class:Oven
  method build 6-6 class:Oven
object Kitchen 9-11
  property size 10-10 object:Kitchen
interface Baker 12-14
  method bake 13-13 interface:Baker
function cool 15-15
"""

SAMPLES["swift"] = """\
/// An oven.
struct Oven {
    var door = 1
    init() {}
}
extension Oven: Baker {
    func heat() -> Int { let local = 1 }
}
protocol Baker {
    func bake()
}
enum Heat { case low }
"""
OUTLINES["swift"] = """\
struct Oven 1-5
  property door 3-3 struct:Oven
  method init 4-4 struct:Oven
extension Oven 6-8
  method heat 7-7 struct:Oven
interface Baker 9-11
  method bake 10-10 interface:Baker
enum Heat 12-12
  constant low 12-12 enum:Heat
"""

SAMPLES["scala"] = """\
/** An oven. */
class Oven {
  val door = 1
  def heat(): Unit = { val local = 1 }
}
object Kitchen {
  type Id = Int
}
trait Baker { def bake(): Unit }
"""
OUTLINES["scala"] = """\
class Oven 1-5
  field door 3-3 class:Oven
  method heat 4-4 class:Oven
object Kitchen 6-8
  type Id 7-7 object:Kitchen
trait Baker 9-9
  method bake 9-9 trait:Baker
"""

SAMPLES["elixir"] = '''\
defmodule Kitchen.Oven do
  @max 250

  @doc """
  Heats.
  """
  @spec heat(integer) :: :ok
  def heat(0), do: :ok

  def heat(n) when n > 0 do
    :ok
  end

  defp cool, do: :ok
  defmacro bake(tray), do: tray
  @type t :: map
end
'''
OUTLINES["elixir"] = """\
module Kitchen.Oven 1-17
  constant max 2-2 module:Kitchen.Oven
  function heat 4-12 module:Kitchen.Oven
  function cool 14-14 module:Kitchen.Oven
  macro bake 15-15 module:Kitchen.Oven
  type t 16-16 module:Kitchen.Oven
"""

SAMPLES["haskell"] = """\
module Oven where
import Data.List

-- | An oven.
data Oven = Oven { door :: Int }

-- | Heats.
heat :: Int -> Int
heat 0 = 0
heat n = local
  where local = n

instance Show Oven where
  show _ = "oven"

-- | The most.
limit :: Int
limit = 250
"""
OUTLINES["haskell"] = """\
type Oven 4-5
  field door 5-5 type:Oven
function heat 7-11
impl Oven 13-14
  method show 14-14 type:Oven
function limit 16-18
"""

SAMPLES["lua"] = """\
local M = {}
--- Heats.
M.heat = function() local x = 1 end
function M:cool() end
local function bake() end
"""
OUTLINES["lua"] = """\
variable M 1-1
function heat 2-3 module:M
method cool 4-4 module:M
function bake 5-5
"""

SAMPLES["zig"] = """\
const std = @import("std");
/// An oven.
pub const Oven = struct {
    door: u8,
    pub fn heat(self: Oven) void { const local = 1; }
};
const max = 250;
test "heat" { const oven = 1; }
"""
OUTLINES["zig"] = """\
struct Oven 2-6
  field door 4-4 struct:Oven
  method heat 5-5 struct:Oven
constant max 7-7
"""

SAMPLES["shell"] = """\
#!/bin/sh
export MAX=250
# Heats.
heat() {
  local x=1
}
function cool { :; }
"""
OUTLINES["shell"] = """\
constant MAX 2-2
function heat 3-6
function cool 7-7
"""

SAMPLES["markdown"] = """\
---
title: Ovens
---
# Ovens
````sh
# not a heading
```
# nor this
````
## Heat in C# ##

Cooling
-------
# Trays
"""
OUTLINES["markdown"] = """\
section Ovens 4-13
  section Heat in C# 10-10
  section Cooling 12-13
section Trays 14-14
"""


SAMPLES["sql"] = """\
-- Ovens; CREATE TABLE not_this (id int);
CREATE TABLE IF NOT EXISTS public."oven" (
  id numeric(9, 2) DEFAULT ';',
  key varchar(9),
  KEY by_id (id),
  PRIMARY KEY (id)
);
alter table `oven` add column heat int, add constraint c check (heat > 0);
CREATE OR REPLACE FUNCTION hot() RETURNS bigint AS $body$
  CREATE TEMP TABLE scratch (id int); SELECT 1;
$body$ LANGUAGE sql;
CREATE TRIGGER touch AFTER UPDATE ON oven BEGIN
  IF 1 THEN SELECT CASE WHEN 1 THEN 2 END; END IF;
END;
INSERT INTO oven VALUES ('it\\'s', 'CREATE VIEW no');
CREATE VIEW [dbo].[Hot Ovens] AS SELECT 1
GO
"""
SAMPLES["protobuf"] = """\
syntax = "proto3";
package bake.v1;
// Bakes.
service Ovens {
  rpc Heat(Oven) returns (stream Oven) {
    option (http) = { get: "/v1/{name=ovens/*}" };
  }
  rpc Cool(Oven) returns (Oven);
}
message Oven {
  option deprecated = true;
  enum State { COLD = 0; }
  map<string, int32> trays = 1 [(rule) = { min: 1 }];
  oneof fuel { bake.Gas gas = 2; }
  string message = 3;
}
"""
SAMPLES["graphql"] = '''\
"""
A type of stove.
"""
type Oven implements Node @key(fields: "id") {
  type: String
  trays(
    first: Int = 3
  ): [Tray!]!
}
extend type Query { oven(id: ID!): Oven }
enum State { COLD @deprecated(reason: "no") HOT }
union Stove = Oven | Hob
query Hot($id: ID!) { oven(id: $id) { kind: type } }
'''
SAMPLES["terraform"] = """\
# Logs.
resource "aws_s3_bucket" "logs" {
  dynamic "rule" {}
}
variable "region" {}
locals {
  prefix = "bake"
}
module "network" { source = "./network" }
output "arn" { value = aws_s3_bucket.logs.arn }
"""
SAMPLES["objc"] = """\
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, State) { StateCold };
@interface Oven : NSObject <Stove>
@property (copy) NSString *name;
- (void)heat:(int)to after:(int)delay NS_SWIFT_NAME(heat(_:after:));
@end
@interface Oven ()
@end
@implementation Oven
// Heats.
- (void)heat:(int)to after:(int)delay {
  int local = to;
}
@end
"""
SAMPLES["powershell"] = """\
# Heats.
function Set-Heat {
  param([int]$To)
  $local = 1
}
class Oven : Stove {
  [int]$Heat
  [void] Cool() { }
}
enum State { Cold }
"""

OUTLINES["sql"] = """\
struct oven 1-7
  field id 3-3 struct:oven
  field key 4-4 struct:oven
extension oven 8-8
  field heat 8-8 struct:oven
function hot 9-11
function touch 12-14
type Hot Ovens 16-16
"""

OUTLINES["protobuf"] = """\
interface Ovens 3-9
  method Heat 5-7 interface:Ovens
  method Cool 8-8 interface:Ovens
struct Oven 10-16
  enum State 12-12 struct:Oven
    constant COLD 12-12 enum:State
  field trays 13-13 struct:Oven
  field gas 14-14 struct:Oven
  field message 15-15 struct:Oven
"""

OUTLINES["graphql"] = """\
type Oven 1-9
  field type 5-5 type:Oven
  field trays 6-8 type:Oven
extension Query 10-10
  method oven 10-10 type:Query
enum State 11-11
  constant COLD 11-11 enum:State
  constant HOT 11-11 enum:State
type Stove 12-12
function Hot 13-13
"""

OUTLINES["terraform"] = """\
object logs 1-4 type:aws_s3_bucket
variable region 5-5
variable prefix 7-7
object network 9-9
property arn 10-10
"""

OUTLINES["objc"] = """\
enum State 2-2
  constant StateCold 2-2 enum:State
class Oven 3-6
  property name 4-4 class:Oven
  prototype heat 5-5 class:Oven
extension Oven 7-8
impl Oven 9-14
  method heat 10-13 class:Oven
"""

OUTLINES["powershell"] = """\
function Set-Heat 1-5
class Oven 6-9
  field Heat 7-7 class:Oven
  method Cool 8-8 class:Oven
enum State 10-10
  constant Cold 10-10 enum:State
"""

SAMPLES["dart"] = """\
const limit = 3;

/// It bakes.
class Oven extends Base {
  final int size;

  Oven.small() : size = 1;

  @override
  void heat(int degrees) {
    final next = degrees + 1;
    print(next);
  }

  bool get isHot => true;
}

int bake(Oven oven) {
  return oven.size;
}
"""
OUTLINES["dart"] = """\
constant limit 1-1
class Oven 3-16
  field size 5-5 class:Oven
  method small 7-7 class:Oven
  method heat 9-13 class:Oven
  property isHot 15-15 class:Oven
function bake 18-20
"""
