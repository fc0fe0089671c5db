"""The languages whose calls are matched by name still follow imports, and calls that name their module."""

import pytest
from graph.marked_project import check

PROJECTS = {
    "elixir": """
        //- lib/rack.ex
        defmodule Bakery.Rack do
          @type t :: map
          def pull(n), do: n
          defmodule Tray do
            def new, do: 1
          end
          def tray, do: Tray.new()  #=> lib/rack.ex:Bakery.Rack.Tray.new
        end
        defmodule Bakery.Base do
        end
        //- lib/oven.ex
        defmodule Bakery.Oven do
          use Bakery.Base  #=> extends lib/rack.ex:Bakery.Base
          alias Bakery.{Rack}  #=> imports lib/rack.ex:Bakery.Rack
          alias Bakery.Rack.Tray, as: T
          import Logger  #=> imports !Logger
          @limit 3
          @type a :: Rack.t()  #=> references lib/rack.ex:Bakery.Rack, references lib/rack.ex:Bakery.Rack.t
          def bake(rack) do
            Rack.pull(1)  #=> lib/rack.ex:Bakery.Rack.pull, references lib/rack.ex:Bakery.Rack
            T.new()  #=> lib/rack.ex:Bakery.Rack.Tray.new
            __MODULE__.bake(1)  #=> lib/oven.ex:Bakery.Oven.bake
            @limit  #=> references lib/oven.ex:Bakery.Oven.limit
            rack.pull(1)  #=> ?pull
          end
        end
        defmodule Other do
          def bake, do: Rack.pull(1)  #=> ?pull
        end
    """,
    "lua": """
        //- lua/bakery/rack.lua
        local M = {}
        M.LIMIT = 3
        function M.pull() end
        function M.again() M.pull() end  --=> lua/bakery/rack.lua:M.pull
        return M
        //- lua/bakery/init.lua
        local function light() end
        function Shared.cool() end
        DEGREES = 200
        return { start = light, stop = function() end }
        //- oven.lua
        local rack = require("bakery.rack")  --=> ?require, imports lua/bakery/rack.lua
        local function bake()
          rack.pull()  --=> lua/bakery/rack.lua:M.pull
          require("bakery").start()  --=> ?require, lua/bakery/init.lua:light
          require("bakery").stop()  --=> ?require, lua/bakery/init.lua:stop
          Shared.cool()  --=> lua/bakery/init.lua:Shared.cool
          local hot = DEGREES  --=> references ~lua/bakery/init.lua:DEGREES
          return rack.LIMIT  --=> references lua/bakery/rack.lua:M.LIMIT, references oven.lua:rack
        end
        local function other(rack) rack.pull() end  --=> ?pull
    """,
    "haskell": """
        //- src/Bakery/Rack.hs
        module Bakery.Rack where
        data Tray = Tray
        pull = 1
        //- src/Bakery.hs
        module Bakery (module Bakery.Rack) where
        import Bakery.Rack
        //- src/Oven.hs
        import qualified Bakery.Rack as R  -- #=> imports src/Bakery/Rack.hs
        import qualified Data.Map as Map  -- #=> imports !Data.Map
        import Bakery
        bake :: Tray -> Int  -- #=> references src/Bakery/Rack.hs:Tray
        bake t = R.pull (Map.size t)  -- #=> src/Bakery/Rack.hs:pull, !Data.Map.size
        make = Tray  -- #=> references ~src/Bakery/Rack.hs:Tray
    """,
    "zig": """
        //- src/rack.zig
        pub const limit = 3;
        pub const Tray = struct {
            const Self = @This();
            pub fn init() Self { return Self.make(); }  //=> src/rack.zig:Tray.make
            fn make() Self {}
        };
        pub fn pull() void {}
        //- src/oven.zig
        const std = @import("std");  //=> imports !std
        const rack = @import("rack.zig");  //=> imports src/rack.zig
        const Tray = @import("rack.zig").Tray;
        fn bake(tray: *rack.Tray) void {  //=> references src/rack.zig:Tray
            rack.pull();  //=> src/rack.zig:pull
            _ = Tray.init();  //=> src/rack.zig:Tray.init, references src/rack.zig:Tray
            _ = rack.limit;  //=> references src/rack.zig:limit
            std.debug.print();  //=> !std.debug.print
            tray.init();  //=> ?init
        }
    """,
    "shell": """
        //- lib/rack.sh
        LIMIT=3
        //- lib/other.sh
        DEGREES=200
        //- bin/oven.sh
        source "$(dirname "$0")/../lib/rack.sh"  #=> ?source, ?dirname, imports lib/rack.sh
        bake() {
          heat "$LIMIT"  #=> ?heat, references lib/rack.sh:LIMIT
          heat ${DEGREES}  #=> ?heat, references ~lib/other.sh:DEGREES
        }
    """,
}


@pytest.mark.parametrize("language", PROJECTS)
def test_imports_types_constants_and_qualified_calls(language):
    check(PROJECTS[language])
