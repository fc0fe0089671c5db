"""Samples of schemas, infrastructure and the languages that only have outlines."""

SAMPLES, OUTLINES = {}, {}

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
