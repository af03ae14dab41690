- id: foveal
  name: foveal check
  description: Fail documents that are harder than a grade or CEFR level.
  entry: foveal check
  language: python
  files: (?i)\.(txt|md|markdown|mdx|rst|html?|xhtml|docx|pdf)$
  exclude: (^|/)((requirements|constraints)[^/]*|CMakeLists|robots)\.txt$
  require_serial: true # one process loads the model once
