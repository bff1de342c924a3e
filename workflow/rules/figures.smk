# One job draws a study's figures in a language, since starting seaborn takes as long as two do.

for study in (IN_EVERY_REPORT, *known_studies()):
    for language in drawn_in(study):

        rule:
            name:
                f"draw_{study}" if language == ENGLISH else f"draw_{study}_{language}"
            input:
                drawn_from(study, language),
            output:
                f"results/pages/{language}/{study}.json",
                figure_files(study, language),
            log:
                f"results/logs/draw/{language}/{study}.log",
            # These are long jobs, which would otherwise be left to run alone at the end.
            priority: 5
            localrule: True
            conda:
                ENVIRONMENT
            params:
                job=script("draw", study, language),
            shell:
                "{params.job} --input {input:q} --output {output:q} --log {log:q}"


rule figures:
    input:
        figures_of(*planner.shown),
        expand(rules.draw_table.output, table=tables if "tables" in planner.shown else []),
