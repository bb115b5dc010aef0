FROM python:3.11-slim
WORKDIR /src
COPY . .
RUN pip install --no-cache-dir --constraint requirements.txt ".[nxt]" \
    && useradd --system tablewatch \
    && install --directory --owner tablewatch --mode 700 /data
ENV TABLEWATCH_HOME=/data TABLEWATCH_MODELS=/models PYTHONUNBUFFERED=1
RUN tablewatch models fetch && chmod -R a+rX /models
USER tablewatch
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tablewatch"]
CMD ["serve", "--host", "0.0.0.0"]
