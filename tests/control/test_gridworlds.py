import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from lookahead.control.tasks import TASKS

UP, RIGHT, DOWN, LEFT = range(4)
grids = pytest.mark.parametrize("grid", ["SimpleGridworld", "WindyGridworld"])


def walk(grid, actions):
    """The last step's cell, reward, terminal and cut."""
    world = gymnasium.make(TASKS[grid].gymnasium_id)
    world.reset()
    for action in actions:
        seen, reward, terminal, cut, _ = world.step(action)
    return seen.argmax(), reward, terminal, cut


@grids
@pytest.mark.filterwarnings("error")
def test_it_passes_the_gymnasium_checker(grid):
    check_env(gymnasium.make(TASKS[grid].gymnasium_id).unwrapped)


@grids
def test_the_target_is_the_return_of_the_shortest_route(grid):
    routes, visited = [[]], set()
    for route in routes:  # Breadth first.
        for action in range(4):
            cell, _, terminal, _ = walk(grid, [*route, action])
            if terminal:
                assert -(len(route) + 1) == TASKS[grid].target
                return
            if cell not in visited:
                visited.add(cell)
                routes.append([*route, action])
    pytest.fail("The goal cannot be reached.")


def test_the_wind_is_that_of_the_column_being_left():
    assert divmod(walk("WindyGridworld", [RIGHT] * 3)[0], 10) == (3, 3)
    assert divmod(walk("WindyGridworld", [RIGHT] * 3 + [LEFT])[0], 10) == (2, 2)


def test_wind_and_move_are_added_before_the_wall_stops_them():
    assert divmod(walk("WindyGridworld", [RIGHT] * 6 + [DOWN])[0], 10) == (0, 6)


@pytest.mark.parametrize(("grid", "cap"), [("SimpleGridworld", 50), ("WindyGridworld", 500)])
def test_the_cap_cuts_an_episode_but_is_no_terminal(grid, cap):
    assert walk(grid, [UP] * (cap - 1))[1:] == (-1, False, False)
    assert walk(grid, [UP] * cap)[1:] == (-1, False, True)
