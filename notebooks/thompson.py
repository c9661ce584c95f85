import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Thompson sampling on SAIL's arms")

with app.setup:
    from functools import cache

    import marimo as mo
    import numpy as np
    from matplotlib.figure import Figure
    from scipy import stats

    from sail_core import AskerArm, Judge, MemoryStore, Role, SailError
    from sail_core.audit import Log
    from sail_core.bandit import UCB1, Belief, EpsilonGreedy, Thompson, simulate
    from sail_core.judge.sandbox import Sandbox

    ARMS = [
        AskerArm.GENERATION_EFFECT,
        AskerArm.RETRIEVAL_PRACTICE,
        AskerArm.METACOGNITIVE_CALIBRATION,
    ]
    TURNS = 500


@app.function
def posteriors(beliefs, chances, *, names, axis, rates=(), draws=()):
    """Each arm's posterior, moved left by its background, beside its chance of being chosen."""
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    curves, bars = figure.subplots(1, 2, width_ratios=[3, 1])
    colours = [f"C{names.index(name)}" for name in beliefs]
    for (name, belief), colour in zip(beliefs.items(), colours, strict=True):
        posterior = stats.beta(belief.alpha, belief.beta)
        grid = np.linspace(*posterior.ppf([0.0005, 0.9995]), 200)
        label = f"{name} ({belief.successes:.3g} of {belief.successes + belief.failures:.4g})"
        curves.fill_between(
            grid - belief.background, posterior.pdf(grid), alpha=0.4, color=colour, label=label
        )
    for rate, colour in zip(rates, colours, strict=False):
        curves.axvline(rate, color=colour, linestyle="--", clip_on=False)
    for draw, colour in zip(draws, colours, strict=False):
        shape = {"marker": "*", "s": 320} if draw == max(draws) else {"s": 70}
        curves.scatter(draw, 0, color=colour, edgecolor="black", clip_on=False, zorder=3, **shape)
    lowest = -max(belief.background for belief in beliefs.values())
    curves.set(xlabel=axis, xlim=(lowest, 1), ylim=(0, None), yticks=[])
    bars.bar_label(bars.bar(range(len(chances)), chances, color=colours), fmt="{:.1%}")
    bars.set(xlabel="Chance of being chosen", ylim=(0, 1.1), xticks=[], yticks=[])
    legend = figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize="small")
    for text in legend.get_texts():
        text.set_parse_math(False)  # An arm's name comes from a log, and is not a formula.
    for axes in (curves, bars):
        axes.spines[["top", "left", "right"]].set_visible(False)
    return figure


@app.cell(hide_code=True)
def _():
    mo.md("""
    # Thompson sampling on SAIL's arms

    When the asker speaks it has three moves to choose from, and it does not know which one this
    room responds to. So it keeps a **posterior** for each: a Beta curve over how often that move
    might pay. To choose, it draws one number from each curve and plays the highest.

    A wide curve sometimes gives a high draw, so a doubtful arm still gets tried. Every reward
    narrows the curve of the arm that was played. Set how often each arm really pays, which the
    bandit cannot see, and drag the turn up from 1. The dashed lines are those true rates. The dots
    are this turn's draws, and the star is the highest, whose arm is played.
    """)
    return


@app.cell(hide_code=True)
def _():
    truth = mo.ui.array(
        [
            mo.ui.slider(0, 1, 0.05, value=rate, label=arm.value, show_value=True)
            for arm, rate in zip(ARMS, (0.55, 0.4, 0.25), strict=True)
        ]
    )
    turns = mo.ui.slider(1, TURNS, value=40, label="Turn", show_value=True, full_width=True)
    mo.vstack([*truth, turns])
    return truth, turns


@app.cell(hide_code=True)
def _(run, truth, turns):
    beliefs, drawn_now, paid = run[turns.value - 1]
    by_name = {arm.value: belief for arm, belief in zip(ARMS, beliefs, strict=True)}
    caption = (
        f"Turn {turns.value}: the draws are {', '.join(f'{each:.2f}' for each in drawn_now)}, so "
        f"{ARMS[np.argmax(drawn_now)].value} is played. It {'pays' if paid else 'does not pay'}."
    )
    picture = posteriors(
        by_name,
        Thompson().probabilities(beliefs),
        names=list(by_name),
        axis="How often the arm might pay",
        rates=truth.value,
        draws=drawn_now,
    )
    mo.vstack([picture, mo.md(caption)])
    return


@app.function
def thompson_sampling(rates, rng):
    """The whole algorithm. For each turn it gives the beliefs, their draws and the reward."""
    wins, losses = np.zeros(len(rates)), np.zeros(len(rates))
    for luck in rng.random(TURNS):
        draws = rng.beta(1 + wins, 1 + losses)
        arm = draws.argmax()
        paid = luck < rates[arm]
        beliefs = [Belief(successes=w, failures=f) for w, f in zip(wins, losses, strict=True)]
        yield beliefs, draws.tolist(), paid
        (wins if paid else losses)[arm] += 1


@app.cell
def _(truth):
    run = list(thompson_sampling(truth.value, np.random.default_rng(5)))
    return (run,)


@app.cell(hide_code=True)
def _():
    mo.md("""
    The best arm's curve grows narrow while the others stay wide. The bandit never learns how bad
    a bad arm is, only that it is worse. Give two arms nearly the same rate and it stays undecided
    for hundreds of turns, which costs little, as either will do.

    ## Is it better than the alternatives?

    **Regret** is the reward lost by not always playing the best arm, so a curve that flattens has
    found it. **Greedy** play always takes the arm with the best record. It starts well, but in some
    rooms an unlucky start keeps it on a worse arm for good. **UCB1** adds a bonus to arms that it
    has seldom tried, and explores more than it needs to. Each line is the mean of 200 rooms with
    the rates that you set above, and its bar spans the middle 80% of their final regrets.
    """)
    return


@app.cell
def _(truth):
    policies = {"Thompson": Thompson(), "Greedy": EpsilonGreedy(epsilon=0), "UCB1": UCB1()}
    results = {
        name: simulate(policy, [truth.value] * 200, steps=TURNS, seed=1)
        for name, policy in policies.items()
    }
    return (results,)


@app.cell(hide_code=True)
def _(results, turns):
    chart = Figure(figsize=(9, 3.2), layout="constrained")
    plot = chart.subplots()
    for number, (name, result) in enumerate(results.items()):
        shade, so_far = f"C{number + 3}", result.curve[turns.value - 1]
        label = f"{name}: {so_far:.1f} by turn {turns.value}"
        plot.plot(np.arange(1, TURNS + 1), result.curve, color=shade, label=label)
        spread = np.quantile(result.regret, [0.1, 0.9])
        plot.vlines(TURNS + 8 * (number + 1), *spread, color=shade, linewidth=6, alpha=0.5)
    plot.axvline(turns.value, color="grey", linewidth=1)
    plot.set(xlabel="Turn", ylabel="Regret", xlim=(0, None), ylim=(0, None))
    plot.spines[["top", "right"]].set_visible(False)
    plot.legend(frameon=False, loc="upper left")
    chart  # noqa: B018 (a cell shows its last expression)
    return


@app.cell(hide_code=True)
def _():
    mo.md("""
    ## Replay a judge's log

    In a chat, people say things that score well whether or not the bot spoke, and more often for
    some arms than others. A judge therefore **holds** half of its turns: it says nothing and
    scores the replies anyway. That gives each arm a **background** rate, which is subtracted
    from its draw. A 5% **floor** of uniform choices keeps every arm in play.

    Give the path of your bot's database, or of a file from `sail export`. Without one, a real
    `Judge` plays a room of scripted people, whose lines are model-written. There, metacognitive
    calibration scores most often (a background of .45 and a lift of .05), yet the generation effect
    does the most (.05 and .35).
    """)
    return


@app.cell(hide_code=True)
def _():
    path = mo.ui.text(str(mo.cli_args().get("log") or ""), label="Log", full_width=True)
    path  # noqa: B018 (a cell shows its last expression)
    return (path,)


@app.function
@cache
def scripted_log():
    judge = Judge(seed=1, store=MemoryStore(turns=None))
    room = Sandbox(
        judge,
        background=dict(zip(ARMS, (0.05, 0.15, 0.45), strict=True)),
        lift=dict(zip(ARMS, (0.35, 0.1, 0.05), strict=True)),
    )
    for _ in range(500):
        room.play(Role.ASKER)
    return Log.of(judge.store)


@app.cell(hide_code=True)
def _(path):
    try:
        ledgers = (Log.read(path.value.strip()) if path.value.strip() else scripted_log()).ledgers
    except (SailError, OSError) as error:
        mo.stop(True, mo.plain_text(str(error)))
    histories = {
        f"{each.role} {each.scope}".strip(): drawn
        for each in ledgers
        if (drawn := [draw for draw in each.draws if not draw.fired.scheduled])
    }
    mo.stop(not histories, mo.plain_text("No arm has been drawn in that log yet."))
    history = mo.ui.dropdown(
        histories, value=next(iter(histories)), allow_select_none=False, label="Role and scope"
    )
    history  # noqa: B018
    return (history,)


@app.cell(hide_code=True)
def _(history):
    draws = history.value
    names = list(dict.fromkeys(option.arm for draw in draws for option in draw.fired.options))
    turn = mo.ui.slider(
        1, len(draws), value=len(draws), label="Turn", show_value=True, full_width=True
    )
    turn  # noqa: B018
    return draws, names, turn


@app.cell(hide_code=True)
def _(draws, names, turn):
    draw = draws[turn.value - 1]
    fired = draw.fired
    rewards = ", ".join(f"{name} {value:g}" for name, value in draw.rewards.items())
    story = (
        f"{fired.at:%Y-%m-%d %H:%M} in {fired.room}: {fired.arm} was drawn and "
        f"{'held' if fired.held else 'spoken'}.\n"
        f"Scored: {rewards or 'nothing'}."
    )
    known = {option.arm: option.belief for option in fired.options}
    axis = "Lift, as the judge saw it before this turn"
    mo.vstack([mo.plain_text(story), posteriors(known, draw.chances, names=names, axis=axis)])
    return


if __name__ == "__main__":
    app.run()
