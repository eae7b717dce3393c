from herdrmux.server.attached.echoes import REST_SECONDS, Answer, Echoes


def answers(echoes, at, *delays, size=10):
    echoes.note_key()
    return [echoes.classify(size, at + delay * REST_SECONDS) for delay in delays]


def test_only_a_short_first_answer_is_drawn_at_once():
    echoes = Echoes()
    assert echoes.classify(1, 0) is Answer.NONE
    assert answers(echoes, 1, 0, 5) == [Answer.WHOLE, Answer.NONE]
    assert answers(echoes, 2, 0, size=5000) == [Answer.NONE]


def test_a_second_part_is_waited_for_only_while_answers_have_one():
    echoes = Echoes()
    assert answers(echoes, 1, 0, 0.5) == [Answer.WHOLE, Answer.NONE]
    assert answers(echoes, 2, 0, 0.5, 0.6) == [Answer.BEGUN, Answer.WHOLE, Answer.NONE]
    assert answers(echoes, 3, 0) == [Answer.BEGUN]
    assert answers(echoes, 4, 0) == [Answer.WHOLE]
