import pytest
from graph.marked_project import check

SOURCES = {
    "oven.ex": """
        defmodule Oven do  #=>
          @limit top(3)  #=> ?top
          @spec bake(Loaf.t()) :: tray()  #=>
          def bake(loaf) when is_map(loaf) do  #=> ?is_map
            loaf |> knead |> Rack.pull(1)  #=> ?knead, ?pull
            Enum.map(loaf, &cool/1)  #=> ?map, ?cool
          end
          defp heat(loaf), do: light(loaf)  #=> ?light
        end
    """,
    "Oven.hs": """
        bake :: Loaf -> IO Tray  -- #=>
        bake loaf = do  -- #=>
          light  -- #=> ?light
          tray <- Rack.pull loaf  -- #=> ?pull
          serve . slice $ loaf `onto` tray  -- #=> ?serve, ?slice, ?onto
        loaf `onto` tray = tray  -- #=>
    """,
    "oven.lua": """
        function Oven.bake(loaf)  --=>
          heat(loaf.size)  --=> ?heat
          rack.pull(1):cool "slowly"  --=> ?pull, ?cool
        end
    """,
    "oven.zig": """
        fn bake(loaf: Loaf) !void {  //=>
            heat(loaf.size);  //=> ?heat
            const tray = try rack.pull(@intCast(top));  //=> ?pull
            if (!ready(loaf)) return;  //=> ?ready
        }
    """,
    "oven.sh": """
        bake() {  #=>
          heat "$1" loaf | cool-down  #=> ?heat, ?cool-down
          tray=$(rack::pull top)  #=> ?rack::pull
          "$tool" loaf  #=>
        }
    """,
}


@pytest.mark.parametrize("path", SOURCES)
def test_called_names_are_found_and_none_is_resolved(path):
    check(f"        //- {path}{SOURCES[path]}")
