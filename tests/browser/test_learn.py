"""The Learn tab shows the engine's own numbers."""

from playwright.sync_api import expect

from tests.browser.checks import PENGUINS


def generation_code(number, options):
    return f"now = list(mw.evolve(penguins, label='species', until={number}, {options}))[-1]"


def test_the_population_is_ranked_marked_and_labelled(lab):
    widget = lab.show(PENGUINS.format(", autorun=False"))
    widget.tab("Learn")
    widget.button("As in the thesis").click()
    lab.execute(generation_code(0, "refine=False"))
    wanted = lab.value(
        "[(one.elite, one.fitness, one.origin) for one in classroom.population(now)]"
    )
    texts = [f"{'★ ' * elite}{fitness:.4f}{origin}" for elite, fitness, origin in wanted]
    expect(widget.text("card")).to_have_text(texts)
    widget.button("Enlarge rank 3").click()
    expect(widget.text("words")).to_contain_text(
        f"Rank 3 of 20 in generation 0STRESS {wanted[2][1]:.4f}"
    )


def test_stepping_through_a_crossover_a_mutation_and_a_refinement(lab):
    widget = lab.show(PENGUINS.format(", autorun=False"))
    widget.tab("Learn")
    widget.tab("One child")
    widget.button("Breed the next").click()
    widget.control("Which child").select_option("Child 2")
    lab.execute(generation_code(1, "") + "; made = classroom.making_of(now, 1)")
    score = {step: f"{value:.4f}" for step, value in lab.value("made.fitness").items()}
    words = widget.text("words")
    expect(words).to_contain_text(f"STRESS of P {score['P']}STRESS of Q {score['Q']}")

    widget.button("Next").click()
    expect(words).to_contain_text(f"{lab.value('int(made.birth.from_p.sum())')} from P")
    expect(words).to_contain_text(f"→ {score['crossover']}")
    for line in widget.control("Sums that decided").locator("tbody tr").all_inner_texts():
        row, *sums, parent = line.split()
        true, p, q = lab.value(f"made.sums[:, {row}].tolist()")
        assert [float(text) for text in sums] == [float(f"{value:.5g}") for value in (true, p, q)]
        assert parent == ("P" if abs(p - true) <= abs(q - true) else "Q")

    a, b, c = lab.value("[int(row) for row in made.birth.trio]")
    ab, ac, bc = lab.value(
        f"mw.distances(penguins, label='species')[{[a, a, b]}, {[b, c, c]}].tolist()"
    )
    steps = [
        (f"a is {a}, b is {b} and c is {c}", "crossover", "a"),
        (f"to the true {ab:#.4g}", "a", "b"),
        (f"is now {ac:#.4g} and {bc:#.4g} away", "b", "c"),
        ("Every point slides", "c", "refinement"),
    ]
    for text, before, after in steps:
        widget.button("Next").click()
        expect(words).to_contain_text(text)
        expect(words).to_contain_text(f"STRESS {score[before]} → {score[after]}")
    widget.tab("Population")
    expect(widget.text("cards")).to_contain_text(f"{score['refinement']}child 2")


def test_stepping_through_an_assembly(lab):
    widget = lab.show(PENGUINS.format(", generations=3, speed=20"))
    widget.tab("Learn")
    widget.tab("AGPG")
    widget.button("Run AGPG as in the thesis").click()
    words = widget.text("words")
    expect(words).to_contain_text("344 rows are cut into 5 groups")
    options = "label='species', method='agpg', refine=False, group_size=69"
    lab.execute(f"run = list(mw.evolve(penguins, {options}))")
    stress = [f"{value:.4f}" for value in lab.value("[one.stress for one in run]")]
    turn = lab.value("float(abs(np.angle(run[-1].state.pieces[0].motion.turn, deg=True)))")
    change = "changes=[(len(run) - 1, {'refine': True})]"
    refined = lab.value(f"mw.embed(penguins, {options}, {change}).stress")
    for text in [
        "15 rows are the group t",
        f"STRESS {stress[1]}",
        f"turns by {turn:.0f}°",
        f"→ {stress[2]}",
        f"STRESS {stress[2]} →",
        f"→ {stress[3]}",
        f"→ {stress[4]}",
        f"STRESS {stress[4]} → {refined:.4f}",
    ]:
        widget.button("Next").click()
        expect(words).to_contain_text(text)
    expect(widget.button("Next")).to_be_disabled()
