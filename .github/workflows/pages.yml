name: web edition

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # for the branch `colab`
      pages: read
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: pip install -r requirements-dev.txt
      - uses: actions/configure-pages@v6
        id: pages
      - name: Build the site
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
        run: >
          lecturelib site _site --address "$ADDRESS"
          --colab-folder "https://github.com/$GITHUB_REPOSITORY/tree/colab"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site
      - name: Put the notebooks on a branch, where Colab can open them
        run: |
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git --work-tree _site/colab add --all
          commit=$(git -c user.name=lecturelib -c user.email=lecturelib@users.noreply.github.com \
            commit-tree "$(git write-tree)" -m "Notebooks for Colab")
          git push --force origin "$commit:refs/heads/colab"

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment
