# In each language a report and a handout, with a chapter for each study.

EVERYTHING = [getattr(rules, study).input for study in planner.shown]
TRANSLATIONS = [language for language in settings.languages if language != ENGLISH]


rule translate:
    input:
        EVERYTHING,
        SOURCES,
        lambda wildcards: page_images(wildcards.language),
    output:
        "results/report.{language}.html",
        "results/handout.{language}.html",
    log:
        "results/logs/translate/{language}.log",
    wildcard_constraints:
        language="|".join(LANGUAGES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("write_report", lambda wildcards: wildcards.language),
    shell:
        "{params.job} --input {input:q} --output {output:q} --log {log:q}"


rule report:
    input:
        EVERYTHING,
        SOURCES,
        [page_images(language) for language in settings.languages],
        [pages_of(language) for language in TRANSLATIONS],
    output:
        pages_of(ENGLISH),
        "results/settings.yaml",
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("write_report", ENGLISH),
    shell:
        "{params.job} --input {input:q} --output {output:q} --log {log:q}"
